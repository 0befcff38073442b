//! The task list, and the tool calls that write it.

mod board;
mod call;
mod change;
pub mod checklist;
pub mod dialect;
mod list;
pub mod listing;
mod task;
pub mod tools;

pub use board::Board;
pub use call::{CallId, TaskCall, ToolOutput};
pub use change::{Change, Outcome, Patch, Target};
pub use list::{MAX_TASKS, TaskList};
pub use task::{Status, Task};
