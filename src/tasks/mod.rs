//! The task list, and the tool calls that write it.

mod call;
mod change;
pub mod checklist;
pub mod dialect;
mod host_list;
mod list;
pub mod listing;
mod output;
mod state;
mod task;
pub mod tools;

pub use call::{CallId, TaskCall};
pub use change::{CallEffect, Change, Patch, Revision, Target};
pub use host_list::read_host_list;
pub use list::TaskList;
pub use output::ToolOutput;
pub use state::TaskState;
pub use task::{MAX_TASKS, Status, Task, read_id, read_list};
