//! The task log: what a history held and what the host told us, and the state that follows.

mod entry;
mod inbox;
mod message;
mod state;
mod task_log;
mod turn;

pub use entry::{Entry, PlacedEntry};
pub use inbox::Inbox;
pub use message::LoggedMessage;
pub use state::State;
pub use task_log::{Record, Sent, TaskLog};
pub use turn::Turn;
