//! The task log: what a history held and what the host told us, and the state that follows.

mod inbox;
mod record;
mod state;
mod task_log;

pub use inbox::Inbox;
pub use record::{Entry, LoggedMessage, Record};
pub use state::{State, Turn};
pub use task_log::{Sent, TaskLog};
