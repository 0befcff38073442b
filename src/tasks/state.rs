//! The list together with the calls whose results are still to come.

use std::borrow::Cow;

use super::{CallEffect, CallId, Change, Task, TaskCall, TaskList};

/// Calls apply in the order that they were made, though parallel results come in any order.
#[derive(Clone, Debug, Default)]
pub struct TaskState {
    /// The list after the calls that are no longer waited for.
    pub(crate) settled: TaskList,
    /// The tool that wrote the `settled` list.
    pub(crate) writer: String,
    /// Every call from the first unanswered one on.
    pub(crate) waiting: Vec<TaskCall>,
    /// How many of the `waiting` calls were already there at the last reply.
    pub(crate) overdue: usize,
}

impl TaskState {
    /// The list, with unanswered calls taken to succeed.
    pub fn list(&self) -> Cow<'_, TaskList> {
        self.list_through(self.waiting.len())
    }

    /// The list as this unanswered call finds it.
    pub fn list_before(&self, this: &TaskCall) -> Cow<'_, TaskList> {
        self.list_through(self.waiting.iter().take_while(|call| !call.awaits_as(this)).count())
    }

    fn list_through(&self, calls: usize) -> Cow<'_, TaskList> {
        let mut list = Cow::Borrowed(&self.settled);
        for call in self.waiting.iter().take(calls) {
            list.to_mut().apply(&call.change, call.outcome.as_ref());
        }
        list
    }

    /// The tool that last wrote the list, or `""`.
    pub fn writer(&self) -> &str {
        self.waiting.iter().rev().find_map(TaskCall::writer).unwrap_or(&self.writer)
    }

    /// The calls that have no result yet, oldest first.
    pub fn unanswered(&self) -> impl Iterator<Item = &TaskCall> {
        self.waiting.iter().filter(|call| call.outcome.is_none())
    }

    /// Takes a call, with or without its result.
    pub fn call(&mut self, call: TaskCall) {
        self.waiting.push(call);
        self.settle(0);
    }

    /// Takes the result of an earlier call.
    pub fn answer(&mut self, id: CallId, outcome: &CallEffect) {
        if let Some(call) = self.waiting.iter_mut().find(|call| call.awaits(id)) {
            call.outcome = Some(outcome.clone());
            self.settle(0);
        }
    }

    /// Takes the host's own list.
    pub fn set(&mut self, tasks: &[Task]) {
        self.settle(self.waiting.len());
        self.settled.apply(&Change::Replace(tasks.to_vec()), None);
    }

    /// Notes a new reply. A result that is two replies late is no longer waited for.
    pub fn next_reply(&mut self) {
        self.settle(self.overdue);
        self.overdue = self.waiting.len();
    }

    /// Applies the first `at_least` waiting calls, and the answered ones after them.
    fn settle(&mut self, at_least: usize) {
        let ready =
            |(index, call): &(usize, &TaskCall)| *index < at_least || call.outcome.is_some();
        let count = self.waiting.iter().enumerate().take_while(ready).count();
        self.overdue = self.overdue.saturating_sub(count);
        for call in self.waiting.drain(..count) {
            self.settled.apply(&call.change, call.outcome.as_ref());
            if call.writer().is_some() {
                self.writer = call.tool;
            }
        }
    }
}
