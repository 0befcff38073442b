//! What belongs to a project: the rules that recur, the suggestions and decisions, and the pacing.
//! Nothing here names a conversation, so several can work on the same state in turn.

pub mod decisions;
mod own_words;
pub mod pace;
pub mod suggestion;
pub mod suggestion_log;
pub mod themes;

pub use self::decisions::DecisionsFile;
pub use self::own_words::OwnWords;
pub use self::pace::Pace;
pub use self::suggestion::{
    Conflict, Kind, Layer, MAX_ID_LENGTH, MAX_RULE_LENGTH, Status, Suggestion, with_disagreement,
};
use self::suggestion_log::SuggestionLog;
use self::themes::Themes;
use crate::memory::layers::Layers;

#[derive(Default)]
pub struct Project {
    /// Whether it was ever seen to have a memory, which an accept must then not start anew.
    pub has_memory: bool,
    pub themes: Themes,
    pub suggestions: SuggestionLog,
    pub hint_pace: Pace,
    pub objection_pace: Pace,
}

impl Project {
    /// Counts what `layers` say that the same conversation's `previous` summary did not.
    pub fn count_themes(&mut self, previous: &str, layers: &Layers) {
        self.themes.observe(previous, layers, &OwnWords::of(&self.suggestions));
    }
}
