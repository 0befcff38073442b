//! The record of one history: its steps and facts, and what follows from them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::cadence::Cadence;
use super::fact::Fact;
use super::progress::Progress;
use super::step::Step;
use super::{Mode, Options};
use crate::digest::Digest;
use crate::tasks::TaskCall;

/// What a snapshot holds of a history.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// The state before the first step: all that is left of messages that are out of sight.
    origin: Progress,
    /// A closer digest of the first step's text, since summaries look alike.
    opening: Digest,
    steps: Vec<Step>,
    /// Each with the number of steps before it.
    facts: Vec<(usize, Fact)>,
    /// A request was made with just these steps, so the same again is a retry.
    asked: bool,
}

/// A block that has gone out and stays.
#[derive(Clone, Debug)]
pub struct Sent {
    /// The step that it is on, or after.
    pub step: usize,
    pub text: Rc<str>,
    pub is_continuation: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    record: Record,
    now: Progress,
    sent: Vec<Sent>,
}

impl Record {
    /// Whether the facts are in order and within the steps, as they are unless it was damaged.
    pub fn is_sound(&self) -> bool {
        self.facts.is_sorted_by_key(|(at, _)| *at)
            && self.facts.last().is_none_or(|(at, _)| *at <= self.steps.len())
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn opening(&self) -> Digest {
        self.opening
    }
}

impl Ledger {
    /// An empty history that starts from `origin`.
    pub fn starting(origin: Progress, opening: Digest) -> Self {
        Self {
            now: origin.clone(),
            record: Record { origin, opening, ..Record::default() },
            sent: Vec::new(),
        }
    }

    /// The ledger that `record` was taken from.
    pub fn restore(record: Record, options: &Options) -> Self {
        let mut ledger = Self { record, ..Self::default() };
        ledger.refold(options);
        ledger
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn into_record(self) -> Record {
        self.record
    }

    pub fn steps(&self) -> &[Step] {
        &self.record.steps
    }

    /// The state after the last step and fact.
    pub fn now(&self) -> &Progress {
        &self.now
    }

    /// For what is no fold over the record: the counters of ephemeral mode.
    pub fn now_mut(&mut self) -> &mut Progress {
        &mut self.now
    }

    pub fn sent(&self) -> &[Sent] {
        &self.sent
    }

    /// The counters with the request that still waits for its reply counted in.
    pub fn cadence_with_request(&self, options: &Options) -> Cadence {
        let (mut cadence, turn) = (self.now.cadence.clone(), &self.now.turn);
        if self.record.asked && options.mode == Mode::Sticky {
            cadence.count_request(
                turn.obstacle().is_none().then(|| self.now.due(options)),
                turn.continued,
            );
        }
        cadence
    }

    /// Notes a request with the steps as they are, and says whether it is the first.
    pub fn ask(&mut self) -> bool {
        !std::mem::replace(&mut self.record.asked, true)
    }

    /// The facts, latest first, each with the number of steps before it.
    pub fn facts_backwards(&self) -> impl Iterator<Item = &(usize, Fact)> {
        self.record.facts.iter().rev()
    }

    /// Whether this call has been counted already.
    pub fn knows(&self, call: &TaskCall) -> bool {
        // Without an id, equal calls far apart are two calls.
        let before_last_reply = self.steps().iter().rposition(|step| step.is_reply()).unwrap_or(0);
        let facts = self
            .facts_backwards()
            .take_while(|(at, _)| call.key().is_some() || *at > before_last_reply);
        let mut calls = facts.filter_map(|(at, fact)| Some((*at, fact.call()?, fact)));
        call.key().is_some_and(|key| self.now.recent_calls.contains(&key))
            || calls.any(|(at, known, fact)| {
                let by_id = call.key().is_some() && known.key().is_some();
                let in_last_reply = at > before_last_reply && matches!(fact, Fact::Call(_));
                known.same_as(call) && (by_id || in_last_reply)
            })
    }

    pub fn reserve(&mut self, steps: usize) {
        self.record.steps.reserve(steps);
    }

    pub fn push_step(&mut self, step: Step, options: &Options) {
        self.fold_step(self.record.steps.len(), step, options);
        self.record.steps.push(step);
        self.record.asked = false;
    }

    pub fn push_fact(&mut self, fact: Fact) {
        let at = self.record.steps.len();
        self.fold_fact(at, &fact);
        self.record.facts.push((at, fact));
    }

    /// Goes back to when there were only `steps` steps.
    pub fn rewind(&mut self, steps: usize, options: &Options) {
        self.record.steps.truncate(steps);
        self.record.facts.retain(|(at, _)| *at <= steps);
        self.record.asked = false;
        self.refold(options);
    }

    /// Lets the first `dropped` steps go out of sight. Reminders stay with their messages.
    pub fn slide(&mut self, dropped: usize, opening: Digest, options: &Options) {
        let record = &mut self.record;
        let kept_from = record.facts.partition_point(|(at, _)| *at <= dropped);
        let gone = Record {
            origin: std::mem::take(&mut record.origin),
            steps: record.steps.drain(..dropped.min(record.steps.len())).collect(),
            facts: record.facts.drain(..kept_from).collect(),
            ..Record::default()
        };
        (record.origin, record.opening) = (Self::restore(gone, options).now, opening);
        record.facts.iter_mut().for_each(|(at, _)| *at -= dropped);
        self.sent.retain(|sent| sent.step >= dropped);
        self.sent.iter_mut().for_each(|sent| sent.step -= dropped);
    }

    /// Replaces the task facts after the last step by the list that they lead to, once there are
    /// `limit`. Only a host whose history never grows gets that far.
    pub fn condense(&mut self, limit: usize) {
        let (end, facts) = (self.record.steps.len(), &mut self.record.facts);
        if facts.iter().nth_back(limit).is_some_and(|(at, _)| *at == end) {
            facts.retain(|(at, fact)| *at < end || !fact.is_about_tasks());
            let tasks = self.now.board.list().all().to_vec();
            self.now.board.set(&tasks);
            facts.push((end, Fact::Tasks(tasks)));
        }
    }

    fn refold(&mut self, options: &Options) {
        let record = std::mem::take(&mut self.record);
        let before = std::mem::replace(&mut self.now, record.origin.clone());
        self.sent.clear();
        let mut facts = record.facts.iter().peekable();
        for index in 0..=record.steps.len() {
            while let Some((at, fact)) = facts.next_if(|(at, _)| *at <= index) {
                self.fold_fact(*at, fact);
            }
            if let Some(step) = record.steps.get(index) {
                self.fold_step(index, *step, options);
            }
        }
        if options.mode == Mode::Ephemeral {
            self.now.cadence = before.cadence;
        }
        self.record = record;
    }

    #[inline(always)] // Like all that it calls for every step: Node 20 does not inline within wasm.
    fn fold_step(&mut self, index: usize, step: Step, options: &Options) {
        if let (Some(text), Some(step)) = (self.now.step(step, options), index.checked_sub(1)) {
            self.sent.push(Sent { step, text: text.into(), is_continuation: false });
        }
    }

    fn fold_fact(&mut self, at: usize, fact: &Fact) {
        if let (Fact::Continue(text), Some(step)) = (fact, at.checked_sub(1)) {
            self.sent.push(Sent { step, text: text.as_str().into(), is_continuation: true });
        }
        self.now.apply(fact);
    }
}
