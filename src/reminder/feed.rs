//! Enters newly read messages in the ledger.

use super::fact::Fact;
use super::inbox::Inbox;
use super::ledger::Ledger;
use super::scan::Scan;
use super::{Event, Options};
use crate::digest::Digest;
use crate::format::ToolResult;
use crate::tasks::dialect::read_result;
use crate::tasks::{Change, Outcome, TaskCall};

/// How many facts back a call in the history is looked for among those reported earlier.
const REPORTED_LOOKBACK: usize = 32;

/// What a history brought.
#[derive(Debug, Default)]
pub struct News {
    /// Messages not seen before.
    pub messages: u32,
    /// Those of them that a person wrote.
    pub from_person: u32,
    pub(super) events: Vec<Event>,
    /// Whether more changed than the number of messages.
    pub(super) notable: bool,
}

#[derive(Default)]
pub struct Feed {
    /// Steps at the start of the scan that the ledger has already.
    pub known: usize,
    /// Its replies are not requests to count or to add to.
    pub uncounted: bool,
    /// The sorted marks of the history before, some of which a compaction keeps.
    pub seen: Vec<Digest>,
    /// The calls in those have had their effect.
    pub skips_seen_calls: bool,
    /// Off for a first history, whose writes are old news.
    pub tells_writes: bool,
}

impl Feed {
    pub fn run(
        &self,
        scan: Scan<'_>,
        ledger: &mut Ledger,
        inbox: &mut Inbox,
        options: &Options,
        news: &mut News,
    ) {
        ledger.reserve(scan.steps.len());
        let (mut calls, mut results) = (scan.calls.into_iter(), scan.results.iter());
        for (index, step) in scan.steps.into_iter().enumerate().skip(self.known) {
            ledger.push_step(if self.uncounted { step.uncounted() } else { step }, options);
            let was_seen = self.seen.binary_search(&step.mark).is_ok();
            let is_summary = index == 0 && !self.seen.is_empty();
            if !was_seen && !is_summary {
                news.messages += 1;
                news.from_person += u32::from(step.is_human());
            }
            while calls.as_slice().first().is_some_and(|(at, _)| *at <= index) {
                let is_new =
                    |(at, _): &(usize, _)| *at == index && !(was_seen && self.skips_seen_calls);
                if let Some((_, call)) = calls.next().filter(is_new) {
                    self.enter_call(call, ledger, inbox, news);
                }
            }
            while results.as_slice().first().is_some_and(|(at, _)| *at <= index) {
                if let Some((_, result)) = results.next().filter(|(at, _)| *at == index) {
                    news.notable |= enter_result(result, ledger, inbox);
                }
            }
        }
    }

    fn enter_call(&self, call: TaskCall, ledger: &mut Ledger, inbox: &mut Inbox, news: &mut News) {
        let is_this = |fact: &Fact| matches!(fact, Fact::Reported(old) if old.key().is_some() && old.key() == call.key());
        if ledger.facts_backwards().take(REPORTED_LOOKBACK).any(|(_, fact)| is_this(fact)) {
            return;
        }
        if !inbox.yield_to(&call) && self.tells_writes && call.writes() {
            let reason = (call.change == Change::Oversized).then_some("too-large");
            news.events.push(Event {
                reason,
                ..Event::task_write(&call.tool, ledger.now().cadence.requests)
            });
        }
        news.notable = true;
        ledger.push_fact(Fact::Call(call));
    }
}

/// Says whether the ledger was waiting for it.
fn enter_result(result: &ToolResult<'_>, ledger: &mut Ledger, inbox: &mut Inbox) -> bool {
    let Some(call) = ledger.now().board.unanswered().find(|call| call.awaits(result.id)) else {
        if !inbox.is_empty() {
            inbox.answer_from(result, ledger);
        }
        return false;
    };
    let outcome = match (read_result(call, &result.output()), inbox.take_answer(result.id)) {
        // The host may know more than the text that the model was given.
        (Outcome::Done, Some(reported)) => reported,
        (read, _) => read,
    };
    ledger.push_fact(Fact::Answer(result.id, outcome));
    true
}
