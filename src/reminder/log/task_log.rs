//! The record of one history, together with the state and the reminders that follow from it.

use std::rc::Rc;

use super::{Entry, LoggedMessage, State};
use crate::reminder::policy::{Counters, Policy};
use crate::tasks::TaskCall;

/// What a snapshot holds of a history.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The state before the first message: all that is left of those that are out of sight.
    pub start: State,
    pub messages: Vec<LoggedMessage>,
    pub entries: Vec<PlacedEntry>,
    /// A request was made with just these messages, so the same again is a retry.
    pub asked: bool,
}

impl Record {
    /// Whether the entries are in order and among the messages. In a damaged snapshot they may not be.
    pub fn is_sound(&self) -> bool {
        self.entries.is_sorted_by_key(|(at, _)| *at)
            && self.entries.last().is_none_or(|(at, _)| *at <= self.messages.len())
    }
}

/// An entry, with the number of messages before it.
type PlacedEntry = (usize, Entry);

/// A block that has gone out and stays.
#[derive(Clone, Debug)]
pub struct Sent {
    /// The logged message that the block is added to, or follows.
    pub message: usize,
    pub text: Rc<str>,
    pub is_continuation: bool,
}

#[derive(Clone, Debug, Default)]
pub struct TaskLog {
    record: Record,
    /// The state after the last message and entry. In ephemeral mode its counters are no part of
    /// the fold, and are set from outside.
    pub now: State,
    sent: Vec<Sent>,
}

impl TaskLog {
    /// The log that `record` leads to.
    pub fn fold(record: Record, policy: &Policy) -> Self {
        let mut log = Self::starting(record.start);
        let mut entries = record.entries.into_iter().peekable();
        for (index, message) in record.messages.into_iter().enumerate() {
            while let Some((_, entry)) = entries.next_if(|(at, _)| *at <= index) {
                log.push_entry(entry);
            }
            log.push_message(message, policy);
        }
        entries.for_each(|(_, entry)| log.push_entry(entry));
        log.record.asked = record.asked;
        log
    }

    /// An empty history that goes on from `start`.
    pub fn starting(start: State) -> Self {
        Self { now: start.clone(), record: Record { start, ..Record::default() }, sent: Vec::new() }
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn into_record(self) -> Record {
        self.record
    }

    pub fn messages(&self) -> &[LoggedMessage] {
        &self.record.messages
    }

    pub fn sent(&self) -> &[Sent] {
        &self.sent
    }

    pub fn push_message(&mut self, message: LoggedMessage, policy: &Policy) {
        if let Some(text) = self.now.take_message(&message, policy) {
            self.note_sent(&text, false);
        }
        self.record.messages.push(message);
        self.record.asked = false;
    }

    pub fn push_entry(&mut self, entry: Entry) {
        match &entry {
            Entry::Continue(text) => self.note_sent(text, true),
            Entry::Kept(text, is_continuation) => self.note_sent(text, *is_continuation),
            _ => {}
        }
        self.now.take_entry(&entry);
        self.record.entries.push((self.record.messages.len(), entry));
    }

    /// Notes that the model cannot see the list, here or after a rewind within these messages.
    pub fn hide_list(&mut self) {
        self.record.start.counters.list_hidden = true;
        self.push_entry(Entry::ListHidden);
    }

    fn note_sent(&mut self, text: &str, is_continuation: bool) {
        if let Some(message) = self.record.messages.len().checked_sub(1) {
            self.sent.push(Sent { message, text: text.into(), is_continuation });
        }
    }

    /// Notes a request with the messages as they are. Gives `false` if it is a retry.
    pub fn ask(&mut self) -> bool {
        !std::mem::replace(&mut self.record.asked, true)
    }

    /// The counters with the request that still waits for its reply counted in.
    pub fn counters_with_request(&self, policy: &Policy) -> Counters {
        let mut counters = self.now.counters.clone();
        if self.record.asked && policy.is_sticky() {
            counters.count_request(self.now.addition(policy), self.now.turn.continued);
        }
        counters
    }

    /// The state to go on from when the messages so far go out of sight.
    pub fn state_to_carry(&self, policy: &Policy) -> State {
        let mut state = State { counters: self.counters_with_request(policy), ..self.now.clone() };
        state.tasks.next_reply();
        state.turn.restart();
        state
    }

    /// Whether this call has been counted already.
    pub fn knows(&self, call: &TaskCall) -> bool {
        // Without an id, equal calls far apart are two calls.
        let last_reply = self.messages().iter().rposition(|it| it.is_reply).unwrap_or(0);
        let entries = self.record.entries.iter().rev();
        let mut within_reach =
            entries.take_while(|(at, _)| call.key().is_some() || *at > last_reply);
        call.key().is_some_and(|key| self.now.recent_calls.contains(&key))
            || within_reach.any(|(at, entry)| {
                let in_last_reply = *at > last_reply && matches!(entry, Entry::Call(_));
                entry.call().is_some_and(|known| {
                    let by_id = call.key().is_some() && known.key().is_some();
                    known.same_as(call) && (by_id || in_last_reply)
                })
            })
    }

    /// Goes back to when there were only `count` messages.
    pub fn rewind(&mut self, count: usize, policy: &Policy) {
        let Self { mut record, now, .. } = std::mem::take(self);
        record.messages.truncate(count);
        record.entries.retain(|(at, _)| *at <= count);
        *self = Self::fold(Record { asked: false, ..record }, policy);
        if !policy.is_sticky() {
            self.now.counters = now.counters;
        }
    }

    /// Lets the first `dropped` messages go out of sight. Reminders stay with their messages.
    pub fn slide(&mut self, dropped: usize, policy: &Policy) {
        let record = &mut self.record;
        let kept_from = record.entries.partition_point(|(at, _)| *at <= dropped);
        let gone = Record {
            start: std::mem::take(&mut record.start),
            messages: record.messages.drain(..dropped.min(record.messages.len())).collect(),
            entries: record.entries.drain(..kept_from).collect(),
            asked: false,
        };
        record.start = Self::fold(gone, policy).now;
        record.entries.iter_mut().for_each(|(at, _)| *at -= dropped);
        self.sent.retain(|sent| sent.message >= dropped);
        self.sent.iter_mut().for_each(|sent| sent.message -= dropped);
    }

    /// Replaces the task entries after the last message by the list that they lead to, once there
    /// are `limit`. Only a host whose history never grows gets that far.
    pub fn condense(&mut self, limit: usize) {
        let (end, entries) = (self.record.messages.len(), &mut self.record.entries);
        if entries.iter().nth_back(limit).is_some_and(|(at, _)| *at == end) {
            entries.retain(|(at, entry)| *at < end || !entry.is_about_tasks());
            let tasks = self.now.tasks.list().all().to_vec();
            self.now.tasks.set(&tasks);
            entries.push((end, Entry::Tasks(tasks)));
        }
    }
}
