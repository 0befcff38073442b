//! What the host has told us since the last request. It joins the log with the next one.

use std::borrow::Cow;

use super::{Entry, State, TaskLog};
use crate::format::ToolResult;
use crate::tasks::dialect::read_result;
use crate::tasks::{CallEffect, CallId, Task, TaskCall};

/// Past this many entries at one point of a history, the list that they lead to replaces them.
const MAX_ENTRIES: usize = 2_048;

#[derive(Clone, Debug, Default)]
pub struct Inbox(pub Vec<Entry>);

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The state with these entries in it.
    pub fn preview<'a>(&self, log: &'a TaskLog) -> Cow<'a, State> {
        let mut state = Cow::Borrowed(&log.now);
        for entry in &self.0 {
            if is_news(entry, &state) {
                state.to_mut().take_entry(entry);
            }
        }
        state
    }

    /// Moves everything into the log, at the request now being made.
    pub fn deliver(&mut self, log: &mut TaskLog) {
        for entry in self.0.drain(..) {
            if is_news(&entry, &log.now) {
                log.push_entry(entry);
            }
        }
        log.condense(MAX_ENTRIES);
    }

    /// The tool behind the latest write in the inbox.
    pub fn writer(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|entry| entry.call()?.writer())
    }

    /// The host's reminders in the inbox.
    pub fn host_texts(&self) -> impl Iterator<Item = &String> {
        self.0
            .iter()
            .filter_map(|entry| if let Entry::Remind(text) = entry { Some(text) } else { None })
    }

    pub fn push(&mut self, entry: Entry, log: &TaskLog) {
        if self.0.len() >= MAX_ENTRIES {
            let tasks = self.preview(log).tasks.list().all().to_vec();
            self.0.retain(|entry| !entry.is_about_tasks());
            self.0.push(Entry::Tasks(tasks));
        }
        self.0.push(entry);
    }

    /// Takes the host's list, and says whether it differs from the one so far.
    ///
    /// An equal list is kept too, in case the next request turns out to be a rewind.
    pub fn set_tasks(&mut self, tasks: Vec<Task>, log: &TaskLog) -> bool {
        let entry = Entry::Tasks(tasks);
        let differs = is_news(&entry, &self.preview(log));
        if differs || !matches!(self.0.last(), Some(Entry::Tasks(_))) {
            self.push(entry, log);
        }
        differs
    }

    /// Takes a call seen outside a request, and says whether it is new.
    ///
    /// A call without an id is compared with the last `lookback` calls in the inbox.
    pub fn report(&mut self, call: &TaskCall, lookback: usize, log: &TaskLog) -> bool {
        let lookback = if call.key().is_some() { usize::MAX } else { lookback };
        let mut here = self.0.iter().rev().filter_map(Entry::call).take(lookback);
        let is_known = here.any(|known| known.same_as(call))
            || self.unanswered(log).any(|known| known.same_as(call))
            || log.knows(call);
        if !is_known {
            self.push(Entry::Reported(call.clone()), log);
        }
        !is_known
    }

    /// Gives the oldest unanswered call that `is_it` the outcome that `read` finds for it.
    pub fn answer(
        &mut self,
        is_it: impl Fn(&TaskCall) -> bool,
        read: impl Fn(&TaskCall) -> CallEffect,
        log: &TaskLog,
    ) {
        let in_log = self.unanswered_in(log).find(|call| is_it(call));
        if let Some(answer) = in_log.map(|call| Entry::Answer(call.id, read(call))) {
            return self.push(answer, log);
        }
        for entry in &mut self.0 {
            if let Entry::Reported(call @ TaskCall { outcome: None, .. }) = entry
                && is_it(call)
            {
                call.outcome = Some(read(call));
                return;
            }
        }
    }

    /// Takes a result from a message, if a task call in the inbox or in the log waits for it.
    pub fn answer_from(&mut self, id: CallId, result: &ToolResult<'_>, log: &TaskLog) {
        self.answer(|call| call.id == id, |call| read_result(call, &result.output()), log);
    }

    /// The task calls that have no result yet, oldest first.
    pub fn unanswered<'a>(&'a self, log: &'a TaskLog) -> impl Iterator<Item = &'a TaskCall> {
        let here = self.0.iter().filter_map(Entry::call).filter(|call| call.outcome.is_none());
        self.unanswered_in(log).chain(here)
    }

    fn unanswered_in<'a>(&'a self, log: &'a TaskLog) -> impl Iterator<Item = &'a TaskCall> {
        // Calls without ids share one, so each answer in the inbox stands for the oldest of them.
        let mut answers: Vec<CallId> = self
            .0
            .iter()
            .filter_map(|entry| if let Entry::Answer(id, _) = entry { Some(*id) } else { None })
            .collect();
        log.now.tasks.unanswered().filter(move |call| {
            answers
                .iter()
                .position(|id| *id == call.id)
                .map(|index| answers.swap_remove(index))
                .is_none()
        })
    }

    /// Drops the reported copy of a `call` that the history shows too. Says whether there was one.
    pub fn hand_over(&mut self, call: &TaskCall) -> bool {
        let is_same =
            |known: &TaskCall| known.same_as(call) || (known.id == call.id && call.key().is_some());
        let Some(index) = self.0.iter().position(|entry| entry.call().is_some_and(is_same)) else {
            return false;
        };
        if let Entry::Reported(TaskCall { outcome: Some(outcome), .. }) = self.0.remove(index) {
            self.0.insert(index, Entry::Answer(call.id, outcome));
        }
        true
    }

    /// Hands over a result that was reported before the history showed it.
    pub fn take_answer(&mut self, id: CallId) -> Option<CallEffect> {
        let index = self
            .0
            .iter()
            .position(|entry| matches!(entry, Entry::Answer(known, _) if *known == id))?;
        if let Entry::Answer(_, outcome) = self.0.remove(index) { Some(outcome) } else { None }
    }
}

fn is_news(entry: &Entry, state: &State) -> bool {
    match entry {
        Entry::Answer(id, _) => state.tasks.unanswered().any(|call| call.awaits(*id)),
        Entry::Tasks(tasks) => {
            let list = state.tasks.list();
            tasks.len() != list.all().len()
                || !tasks.iter().zip(list.all()).all(|(new, old)| new.looks_like(old))
        }
        _ => true,
    }
}
