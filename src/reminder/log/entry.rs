//! What happens between two messages.

use crate::tasks::{CallEffect, CallId, Task, TaskCall};

/// Something that the history showed, or that the host told us.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A task call in a message.
    Call(TaskCall),
    /// A task call that only `onToolCall` or one of our own tools saw.
    Reported(TaskCall),
    /// The result of an earlier call.
    Answer(CallId, CallEffect),
    /// The list in the host's own store.
    Tasks(Vec<Task>),
    /// The host's own reminder.
    Remind(String),
    /// The block that sent a stopping agent on.
    Continue(String),
    /// The host wanted nothing new in the request made here.
    Hold,
    /// A compaction has taken the list out of the model's sight.
    ListHidden,
    /// A block that went out before a compaction and stays, and whether it was a continuation.
    Kept(String, bool),
}

/// An entry, with the number of messages before it.
pub type PlacedEntry = (usize, Entry);

impl Entry {
    /// The call, however it was seen.
    pub fn call(&self) -> Option<&TaskCall> {
        match self {
            Self::Call(call) | Self::Reported(call) => Some(call),
            _ => None,
        }
    }

    /// Whether it concerns the list alone, so that the list which results can stand in for it.
    pub fn is_about_tasks(&self) -> bool {
        matches!(self, Self::Call(_) | Self::Reported(_) | Self::Answer(..) | Self::Tasks(_))
    }
}
