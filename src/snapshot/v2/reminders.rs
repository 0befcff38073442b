//! The task half of format 2.

use serde::{Deserialize, Serialize};

use crate::reminder::log::{self, LoggedMessage};
use crate::reminder::{Saved, follow, policy};
use crate::snapshot::frozen::{Frozen, Hex, frozen};
use crate::snapshot::v1::tasks::{CallEffect, Change, Task};
use crate::tasks;

/// Both fingerprints, the number of tools and a letter for each flag: a history has thousands.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "a message")]
pub struct Message(Hex, Option<Hex>, u32, String);

impl Frozen<LoggedMessage> for Message {
    fn freeze(live: &LoggedMessage) -> Self {
        let flags = [
            (live.is_reply, 'r'),
            (live.is_item, 'i'),
            (live.from_person, 'p'),
            (live.calls_sub_agent, 'a'),
            (live.blocks_text, 'b'),
            (live.is_uncounted, 'u'),
            (live.has_unique_id, 'q'),
            (live.is_summary, 's'),
            (live.came_with_compaction, 'c'),
        ];
        let letters = flags.into_iter().filter_map(|(is_set, letter)| is_set.then_some(letter));
        Self(
            Hex::freeze(&live.fingerprint),
            Frozen::freeze(&live.without_calls),
            live.tools,
            letters.collect(),
        )
    }

    fn thaw(self) -> LoggedMessage {
        let Self(fingerprint, without_calls, tools, letters) = self;
        LoggedMessage {
            fingerprint: fingerprint.thaw(),
            without_calls: without_calls.thaw(),
            tools,
            is_reply: letters.contains('r'),
            is_item: letters.contains('i'),
            from_person: letters.contains('p'),
            calls_sub_agent: letters.contains('a'),
            blocks_text: letters.contains('b'),
            is_uncounted: letters.contains('u'),
            has_unique_id: letters.contains('q'),
            is_summary: letters.contains('s'),
            came_with_compaction: letters.contains('c'),
        }
    }
}

frozen! {
    struct Reminders for Saved {
        #[serde(rename = "rules")] timing_version: u32,
        record: Record,
        counters: Counters,
        inbox: Vec<Entry>,
        earlier: Earlier,
        notes: Notes,
    };
    struct Earlier for follow::Earlier { replaced: Option<Record>, rewound: Option<Record> };
    struct Notes for follow::Notes {
        follows_reply: Option<Hex>,
        earlier_replies: Vec<Hex>,
        instructions: Hex,
        awaits_compaction: bool,
        awaits_sub_agent: bool,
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
        person_spoke: bool,
        sub_agent_returns: bool,
        list_hidden: bool,
        listed_after_compaction: bool,
        host_texts: Vec<String>,
    };
    struct Turn for log::Turn {
        replied: bool,
        unanswered_calls: u32,
        server_tool_running: bool,
        no_place_for_text: bool,
        held: bool,
        continued: bool,
        continuations: u32,
        idle_since_continuation: bool,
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
        outcome: Option<CallEffect>,
    };
    enum CallId for tasks::CallId { Given(id: Hex), Name(name: Hex) };
    enum Entry for log::Entry {
        Call(call: TaskCall),
        Reported(call: TaskCall),
        Answer(id: CallId, outcome: CallEffect),
        Tasks(tasks: Vec<Task>),
        Remind(text: String),
        Continue(text: String),
        Hold,
        ListHidden,
        Kept(text: String, is_continuation: bool),
    };
}
