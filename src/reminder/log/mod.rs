//! The task log: what a history held and what the host told us, and the state that follows.

mod entry;
mod inbox;
mod state;
mod task_log;

pub use entry::{Entry, LoggedMessage};
pub use inbox::Inbox;
pub use state::{State, Turn};
pub use task_log::{Record, Sent, TaskLog};
