//! All that a tap asks a model: memory hints, objections, summaries and revisions of memory.
//!
//! - `conversation` is what one conversation has: its summary and its model calls.
//! - `questions` has a file for each thing that a model is asked: the prompt, and the checks on the
//!   reply. They change no state.
//! - [`Companion`] takes each step, and is the only one to join those two to a project.
//!
//! A step that needs the model returns a [`StepResult`] holding an [`Ask`]. The host awaits the
//! model and hands the [`Answer`] to [`Companion::answer`]. Project memory is never held here: the
//! host passes it to each step, and only [`Companion::accept`] and its preview return a change.

mod companion;
pub(crate) mod conversation;
pub(crate) mod layers;
pub(crate) mod questions;
mod settings;
mod side;
mod step_result;

pub use companion::{AcceptOptions, Answer, Companion};
pub use layers::{HostLayers, MAX_LAYER_LENGTH};
pub use questions::summary::read as read_summary;
pub use side::Side;
pub use step_result::{Ask, Event, StepResult};

pub use crate::project::edit::{Change, Splice};
pub use crate::text::secrets::use_secret_rules;
