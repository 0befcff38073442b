//! The task half of format 1.

use serde::Deserialize;

use super::digest::{Digest, mix};
use super::tasks::{CallEffect, Change, Task};
use crate::fingerprint::Fingerprint;
use crate::reminder::follow::{Earlier, Notes};
use crate::reminder::log::{self, LoggedMessage};
use crate::reminder::{Saved, policy};
use crate::snapshot::frozen::{Frozen, frozen};
use crate::tasks;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Reminders {
    record: Record,
    cadence: Counters,
    inbox: Vec<Entry>,
    former: Option<Record>,
    server_cursor: Option<Digest>,
}

impl From<Reminders> for Saved {
    fn from(stored: Reminders) -> Self {
        Self {
            timing_version: 1,
            record: stored.record.into(),
            counters: stored.cadence.thaw(),
            inbox: stored.inbox.thaw(),
            earlier: Earlier { replaced: stored.former.map(Into::into), rewound: None },
            notes: Notes { follows_reply: stored.server_cursor.thaw(), ..Notes::default() },
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Record {
    origin: State,
    /// A closer digest of the first message's text.
    opening: Digest,
    steps: Vec<u64>,
    facts: Vec<(usize, Entry)>,
    asked: bool,
}

impl From<Record> for log::Record {
    fn from(stored: Record) -> Self {
        let mut messages: Vec<_> = stored.steps.into_iter().map(message).collect();
        if let Some(LoggedMessage { fingerprint, .. }) = messages.first_mut() {
            *fingerprint = mix(Digest::freeze(fingerprint), stored.opening).thaw();
        }
        Self {
            start: stored.origin.thaw(),
            messages,
            entries: stored.facts.thaw(),
            asked: stored.asked,
        }
    }
}

/// From the lowest bit: 32 of digest, 8 of flags, and the number of tools.
fn message(bits: u64) -> LoggedMessage {
    let flag = |place: u32| bits >> (32 + place) & 1 == 1;
    LoggedMessage {
        fingerprint: Fingerprint(bits & u64::from(Digest::MAX)),
        tools: (bits >> 40) as u16 as u32,
        is_reply: flag(0),
        is_item: flag(1),
        from_person: flag(2),
        blocks_text: flag(3),
        is_uncounted: flag(4),
        ..LoggedMessage::default()
    }
}

/// A count of writes, after a digest of the task's subject that is no longer needed.
impl Frozen<u32> for (Digest, u32) {
    fn freeze(writes: &u32) -> Self {
        (0, *writes)
    }
    fn thaw(self) -> u32 {
        self.1
    }
}

frozen! {
    struct State for log::State {
        #[serde(rename = "board")] tasks: TaskState,
        #[serde(rename = "cadence")] counters: Counters,
        turn: Turn,
        recent_calls: Vec<Digest>,
    };
    struct Counters for policy::Counters {
        requests: u32,
        idle: u32,
        since_reminder: Option<u32>,
        unheeded: u32,
        #[serde(rename = "list_lost")] list_hidden: bool,
        host_texts: Vec<String>,
    } else Default::default();
    struct Turn for log::Turn {
        replied: bool,
        unanswered_calls: u32,
        server_tool_running: bool,
        no_place_for_text: bool,
        held: bool,
        continued: bool,
        continuations: u32,
    } else Default::default();
    struct TaskState for tasks::TaskState {
        settled: TaskList,
        writer: String,
        waiting: Vec<TaskCall>,
        overdue: usize,
    };
    struct TaskList for tasks::TaskList {
        tasks: Vec<Task>,
        #[serde(rename = "running")] writes_in_progress: Vec<(Digest, u32)>,
        highest_id: u32,
    };
    struct TaskCall for tasks::TaskCall {
        id: CallId,
        tool: String,
        dialect: String,
        change: Change,
        outcome: Option<CallEffect>,
    };
    enum CallId for tasks::CallId { Given(id: Digest), Name(name: Digest) };
    enum Entry for log::Entry {
        Call(call: TaskCall),
        Reported(call: TaskCall),
        Answer(id: CallId, outcome: CallEffect),
        Tasks(tasks: Vec<Task>),
        Remind(text: String),
        Continue(text: String),
        Hold,
    } else Self::Hold;
}
