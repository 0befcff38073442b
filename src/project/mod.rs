//! What the conversations of a project have in common: what was said in it, what was suggested and
//! decided, how soon to speak again, and how its memory is edited.

mod addition;
pub(crate) mod decisions;
pub(crate) mod edit;
pub(crate) mod evidence;
mod own_words;
pub mod pace;
pub(crate) mod recent;
mod state;
pub(crate) mod suggestion;
pub(crate) mod suggestion_log;

pub use decisions::DecisionsFile;
pub(crate) use edit::MAX_RULE_LENGTH;
pub(crate) use own_words::OwnWords;
pub(crate) use state::Change;
pub use state::{Project, State};
pub(crate) use suggestion::{Conflict, Kind, Layer, Origin, Status, with_disagreement};
pub use suggestion::{MAX_ID_LENGTH, Suggestion};
pub(crate) use suggestion_log::SuggestionLog;
