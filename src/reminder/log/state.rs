//! The state of a conversation at one point, and how each message and entry moves it on.

use super::{Entry, LoggedMessage};
use crate::fingerprint::Fingerprint;
use crate::reminder::policy::{Counters, Due, Policy};
use crate::tasks::{Change, TaskCall, TaskState};

/// So many recent task calls are recognised even after their messages are gone.
const RECENT_CALLS: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub tasks: TaskState,
    pub counters: Counters,
    pub turn: Turn,
    pub recent_calls: Vec<Fingerprint>,
}

impl State {
    /// Takes the next message. If it is a reply, gives the reminder of the request that led to it.
    pub fn take_message(&mut self, message: &LoggedMessage, policy: &Policy) -> Option<String> {
        let mut reminder = None;
        if self.turn.is_answered_by(message) {
            if !message.is_uncounted && policy.is_sticky() {
                let added = self.addition(policy);
                reminder = added.and_then(|due| self.reminder(due, policy));
                self.counters.count_request(added, self.turn.continued);
            }
            self.tasks.next_reply();
            self.counters.pass_moment();
        }
        self.counters.person_spoke |= message.from_person && !message.is_summary;
        self.counters.sub_agent_returns |= message.calls_sub_agent;
        // A provider that compacts on its own leaves the old messages in the array, and ignores them.
        self.counters.list_hidden |= message.is_summary && !message.is_uncounted;
        self.turn.take(message);
        reminder
    }

    pub fn take_entry(&mut self, entry: &Entry) {
        match entry {
            Entry::Call(call) | Entry::Reported(call) => {
                if call.writes() {
                    self.counters.wrote();
                }
                if let Entry::Call(TaskCall { change: Change::Replace(_), .. }) = entry {
                    self.counters.list_hidden = false;
                }
                if self.recent_calls.len() >= RECENT_CALLS {
                    self.recent_calls.remove(0);
                }
                self.recent_calls.extend(call.key());
                self.tasks.call(call.clone());
            }
            Entry::Answer(id, outcome) => self.tasks.answer(*id, outcome),
            Entry::Tasks(tasks) => {
                self.counters.wrote();
                self.tasks.set(tasks);
            }
            Entry::Remind(text) => self.counters.host_texts.push(text.clone()),
            Entry::Continue(_) => {
                self.counters.delivered();
                (self.turn.continued, self.turn.idle_since_continuation) = (true, true);
                self.turn.continuations = self.turn.continuations.saturating_add(1);
            }
            Entry::Hold => self.turn.held = true,
            Entry::ListHidden => {
                (self.counters.list_hidden, self.counters.listed_after_compaction) = (true, true)
            }
            Entry::Kept(..) => {}
        }
    }

    /// What the next request would be given if nothing stood in the way.
    pub fn due(&self, policy: &Policy) -> Due {
        policy.due(&self.counters, &self.tasks.list())
    }

    /// What the next request is given, or `None` if it can take nothing.
    pub fn addition(&self, policy: &Policy) -> Option<Due> {
        self.turn.obstacle().is_none().then(|| self.due(policy))
    }

    /// The block for what is `due`, if anything is.
    pub fn reminder(&self, due: Due, policy: &Policy) -> Option<String> {
        due.reason().map(|_| policy.reminder(due, &self.tasks.list(), &self.counters.host_texts))
    }
}

/// Where the exchange stands, which decides whether a provider would take added text.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// The last message is the model's.
    pub replied: bool,
    pub unanswered_calls: u32,
    pub server_tool_running: bool,
    pub no_place_for_text: bool,
    /// The host wants nothing new in this request.
    pub held: bool,
    /// A continuation follows the last reply.
    pub continued: bool,
    /// Continuations since the person last wrote.
    pub continuations: u32,
    /// The model has called no tool since the last continuation.
    pub idle_since_continuation: bool,
}

impl Turn {
    /// Whether `message` is the start of a reply, and so the answer to a request.
    pub fn is_answered_by(&self, message: &LoggedMessage) -> bool {
        message.is_reply && !(message.is_item && self.replied && !self.continued)
    }

    /// Takes the next message.
    pub fn take(&mut self, message: &LoggedMessage) {
        if self.is_answered_by(message) {
            (self.unanswered_calls, self.server_tool_running) = (0, false);
        }
        if message.is_reply {
            self.unanswered_calls = self.unanswered_calls.saturating_add(message.tools);
            self.server_tool_running |= message.blocks_text;
        } else {
            self.unanswered_calls = self.unanswered_calls.saturating_sub(message.tools);
            self.no_place_for_text = message.blocks_text;
        }
        self.idle_since_continuation &= message.tools == 0 && !message.from_person;
        if message.from_person {
            self.continuations = 0;
        }
        (self.replied, self.continued, self.held) = (message.is_reply, false, false);
    }

    /// Why nothing new can be added now.
    pub fn obstacle(&self) -> Option<&'static str> {
        (self.held.then_some("hold"))
            .or(self.server_tool_running.then_some("server-tool"))
            .or(self.replied.then_some("assistant-last"))
            .or((self.unanswered_calls > 0).then_some("unanswered-call"))
            .or(self.no_place_for_text.then_some("no-place"))
    }

    /// Whether the model has ended its turn, with nothing left to run.
    pub fn has_stopped(&self) -> bool {
        self.replied && self.unanswered_calls == 0 && !self.server_tool_running
    }

    /// Starts over where the messages that led here are out of sight.
    pub fn restart(&mut self) {
        let Self { continuations, idle_since_continuation, .. } = *self;
        *self = Self { continuations, idle_since_continuation, ..Self::default() };
    }
}
