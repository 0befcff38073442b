//! What the host has told us since the last request. It joins the ledger with the next one.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::fact::Fact;
use super::ledger::Ledger;
use super::progress::Progress;
use crate::format::ToolResult;
use crate::tasks::dialect::read_result;
use crate::tasks::{CallId, Outcome, Task, TaskCall};

/// Past this many facts at one point of a history, the list that they lead to replaces them.
const MAX_FACTS: usize = 2_048;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inbox(Vec<Fact>);

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The state with these facts in it.
    pub fn preview<'a>(&self, ledger: &'a Ledger) -> Cow<'a, Progress> {
        let mut progress = Cow::Borrowed(ledger.now());
        for fact in &self.0 {
            if is_news(fact, &progress) {
                progress.to_mut().apply(fact);
            }
        }
        progress
    }

    /// Moves everything into the ledger, at the request now being made.
    pub fn deliver(&mut self, ledger: &mut Ledger) {
        for fact in self.0.drain(..) {
            if is_news(&fact, ledger.now()) {
                ledger.push_fact(fact);
            }
        }
        ledger.condense(MAX_FACTS);
    }

    /// The tool behind the latest write here.
    pub fn writer(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|fact| fact.call()?.writer())
    }

    /// The host's reminders here.
    pub fn host_texts(&self) -> impl Iterator<Item = &String> {
        self.0
            .iter()
            .filter_map(|fact| if let Fact::Remind(text) = fact { Some(text) } else { None })
    }

    pub fn push(&mut self, fact: Fact, ledger: &Ledger) {
        if self.0.len() >= MAX_FACTS {
            let tasks = self.preview(ledger).board.list().all().to_vec();
            self.0.retain(|fact| !fact.is_about_tasks());
            self.0.push(Fact::Tasks(tasks));
        }
        self.0.push(fact);
    }

    /// Takes the host's list, and says whether it differs from the one so far.
    ///
    /// An equal list is kept too, in case the next request turns out to be a rewind.
    pub fn set_tasks(&mut self, tasks: Vec<Task>, ledger: &Ledger) -> bool {
        let fact = Fact::Tasks(tasks);
        let differs = is_news(&fact, &self.preview(ledger));
        if differs || !matches!(self.0.last(), Some(Fact::Tasks(_))) {
            self.push(fact, ledger);
        }
        differs
    }

    /// Takes a call seen outside a request, and says whether it is new.
    ///
    /// A call without an id is compared with the last `lookback` calls here.
    pub fn report(&mut self, call: &TaskCall, lookback: usize, ledger: &Ledger) -> bool {
        let lookback = if call.key().is_some() { usize::MAX } else { lookback };
        let mut here = self.0.iter().rev().filter_map(Fact::call).take(lookback);
        let is_known = here.any(|known| known.same_as(call))
            || self.unanswered(ledger).any(|known| known.same_as(call))
            || ledger.knows(call);
        if !is_known {
            self.push(Fact::Reported(call.clone()), ledger);
        }
        !is_known
    }

    /// Gives the oldest unanswered call that `is_it` the outcome that `read` finds for it.
    pub fn answer(
        &mut self,
        is_it: &dyn Fn(&TaskCall) -> bool,
        read: &dyn Fn(&TaskCall) -> Outcome,
        ledger: &Ledger,
    ) {
        let in_ledger = self.unanswered_in(ledger).find(|call| is_it(call));
        if let Some(answer) = in_ledger.map(|call| Fact::Answer(call.id, read(call))) {
            return self.push(answer, ledger);
        }
        for fact in &mut self.0 {
            if let Fact::Reported(call @ TaskCall { outcome: None, .. }) = fact
                && is_it(call)
            {
                call.outcome = Some(read(call));
                return;
            }
        }
    }

    /// Takes a result from a message, if a task call here or in the ledger waits for it.
    pub fn answer_from(&mut self, result: &ToolResult<'_>, ledger: &Ledger) {
        self.answer(
            &|call| call.id == result.id,
            &|call| read_result(call, &result.output()),
            ledger,
        );
    }

    /// The task calls that have no result yet, oldest first.
    pub fn unanswered<'a>(&'a self, ledger: &'a Ledger) -> impl Iterator<Item = &'a TaskCall> {
        let here = self.0.iter().filter_map(Fact::call).filter(|call| call.outcome.is_none());
        self.unanswered_in(ledger).chain(here)
    }

    fn unanswered_in<'a>(&'a self, ledger: &'a Ledger) -> impl Iterator<Item = &'a TaskCall> {
        // Calls without ids share one, so each answer here stands for the oldest of them.
        let mut answers: Vec<CallId> = self
            .0
            .iter()
            .filter_map(|fact| if let Fact::Answer(id, _) = fact { Some(*id) } else { None })
            .collect();
        ledger.now().board.unanswered().filter(move |call| {
            answers
                .iter()
                .position(|id| *id == call.id)
                .map(|index| answers.swap_remove(index))
                .is_none()
        })
    }

    /// Lets the history's own copy of `call` take over, and says whether there was one here.
    pub fn yield_to(&mut self, call: &TaskCall) -> bool {
        let is_same =
            |known: &TaskCall| known.same_as(call) || (known.id == call.id && call.key().is_some());
        let Some(index) = self.0.iter().position(|fact| fact.call().is_some_and(is_same)) else {
            return false;
        };
        if let Fact::Reported(TaskCall { outcome: Some(outcome), .. }) = self.0.remove(index) {
            self.0.insert(index, Fact::Answer(call.id, outcome));
        }
        true
    }

    /// Hands over a result that was reported before the history showed it.
    pub fn take_answer(&mut self, id: CallId) -> Option<Outcome> {
        let index = self
            .0
            .iter()
            .position(|fact| matches!(fact, Fact::Answer(known, _) if *known == id))?;
        if let Fact::Answer(_, outcome) = self.0.remove(index) { Some(outcome) } else { None }
    }
}

fn is_news(fact: &Fact, progress: &Progress) -> bool {
    match fact {
        Fact::Answer(id, _) => progress.board.unanswered().any(|call| call.awaits(*id)),
        Fact::Tasks(tasks) => {
            let list = progress.board.list();
            tasks.len() != list.all().len()
                || !tasks.iter().zip(list.all()).all(|(new, old)| new.looks_like(old))
        }
        _ => true,
    }
}
