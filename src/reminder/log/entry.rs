//! What is kept of one history: a few facts about each message, and what happened between them.

use crate::fingerprint::Fingerprint;
use crate::tasks::{CallEffect, CallId, Task, TaskCall};

/// What the log keeps of a message. It holds none of the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoggedMessage {
    pub fingerprint: Fingerprint,
    /// The fingerprint that a reply with words and calls has once a host has pruned the calls.
    pub without_calls: Option<Fingerprint>,
    /// How many calls a reply has, or how many results an input has.
    pub tools: u32,
    /// The message is a reply whose call ids no other reply has.
    pub has_unique_id: bool,
    pub is_reply: bool,
    /// The message is one item of a reply, and belongs to the reply before it if there is one.
    pub is_item: bool,
    pub from_person: bool,
    /// The message is a reply that waits for the report of a sub-agent.
    pub calls_sub_agent: bool,
    /// On an input: text has no place in it. On a reply: the provider takes only results next.
    pub blocks_text: bool,
    /// The host marks the message as the summary of a compaction.
    pub is_summary: bool,
    /// The message followed the unchanged start of a compacted history.
    pub came_with_compaction: bool,
    /// The request that led to this message is not counted, and gets no reminder.
    pub is_uncounted: bool,
}

impl LoggedMessage {
    /// Each fingerprint that the message may come back with.
    pub fn fingerprints(&self) -> impl Iterator<Item = Fingerprint> + use<> {
        [self.fingerprint].into_iter().chain(self.without_calls)
    }

    /// Whether the two are one message, seen twice.
    pub fn is(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }

    /// Whether the two are the same messages in the same order.
    pub fn are_same(some: &[Self], others: &[Self]) -> bool {
        some.len() == others.len() && some.iter().zip(others).all(|(one, other)| one.is(other))
    }
}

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

impl Entry {
    /// The call, however it was seen.
    pub fn call(&self) -> Option<&TaskCall> {
        match self {
            Self::Call(call) | Self::Reported(call) => Some(call),
            _ => None,
        }
    }

    /// Whether the entry concerns the list alone, so that the resulting list can replace it.
    pub fn is_about_tasks(&self) -> bool {
        matches!(self, Self::Call(_) | Self::Reported(_) | Self::Answer(..) | Self::Tasks(_))
    }
}
