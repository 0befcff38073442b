//! The task half of format 2.

use serde::{Deserialize, Serialize};

use crate::reminder::log::{self, LoggedMessage};
use crate::reminder::{Saved, policy};
use crate::snapshot::frozen::{Frozen, Hex, frozen};
use crate::snapshot::v1::reminders::Turn;
use crate::snapshot::v1::tasks::{Change, Outcome, Task};
use crate::tasks;

/// The fingerprint, the number of tools and a letter for each flag: a history has thousands.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "a message")]
pub struct Message(Hex, u32, String);

impl Frozen<LoggedMessage> for Message {
    fn freeze(live: &LoggedMessage) -> Self {
        let flags = [
            (live.is_reply, 'r'),
            (live.is_item, 'i'),
            (live.from_person, 'p'),
            (live.blocks_text, 'b'),
            (live.is_uncounted, 'u'),
        ];
        let letters = flags.into_iter().filter_map(|(is_set, letter)| is_set.then_some(letter));
        Self(Hex::freeze(&live.fingerprint), live.tools, letters.collect())
    }

    fn thaw(self) -> LoggedMessage {
        let Self(fingerprint, tools, letters) = self;
        LoggedMessage {
            fingerprint: fingerprint.thaw(),
            tools,
            is_reply: letters.contains('r'),
            is_item: letters.contains('i'),
            from_person: letters.contains('p'),
            blocks_text: letters.contains('b'),
            is_uncounted: letters.contains('u'),
        }
    }
}

frozen! {
    struct Reminders for Saved {
        rules: u32,
        record: Record,
        counters: Counters,
        inbox: Vec<Entry>,
        former: Option<Record>,
        follows_reply: Option<Hex>,
    };
    struct Record for log::Record {
        start: State,
        messages: Vec<Message>,
        entries: Vec<(usize, Entry)>,
        asked: bool,
    };
    struct State for log::State {
        tasks: TaskState,
        counters: Counters,
        turn: Turn,
        recent_calls: Vec<Hex>,
    };
    struct Counters for policy::Counters {
        requests: u32,
        idle: u32,
        since_reminder: Option<u32>,
        unheeded: u32,
        list_hidden: bool,
        host_texts: Vec<String>,
    };
    struct TaskState for tasks::TaskState {
        settled: TaskList,
        writer: String,
        waiting: Vec<TaskCall>,
        overdue: usize,
    };
    struct TaskList for tasks::TaskList {
        tasks: Vec<Task>,
        writes_in_progress: Vec<u32>,
        highest_id: u32,
    };
    struct TaskCall for tasks::TaskCall {
        id: CallId,
        tool: String,
        dialect: String,
        change: Change,
        outcome: Option<Outcome>,
    };
    enum CallId for tasks::CallId { Given(id: Hex), Name(name: Hex) };
    enum Entry for log::Entry {
        Call(call: TaskCall),
        Reported(call: TaskCall),
        Answer(id: CallId, outcome: Outcome),
        Tasks(tasks: Vec<Task>),
        Remind(text: String),
        Continue(text: String),
        Hold,
    };
}
