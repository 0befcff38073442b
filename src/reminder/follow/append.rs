//! Enters newly read messages in the log.

use rustc_hash::FxHashSet;

use crate::fingerprint::Fingerprint;
use crate::format::ToolResult;
use crate::reminder::Event;
use crate::reminder::history::Scanned;
use crate::reminder::log::{Entry, Inbox, LoggedMessage, Sent, TaskLog};
use crate::reminder::policy::Policy;
use crate::tasks::dialect::read_result;
use crate::tasks::{CallEffect, CallId, TaskCall};

/// How many entries back a call in the history is looked for among those reported earlier.
const REPORTED_LOOKBACK: usize = 32;

/// What a history brought.
#[derive(Debug, Default)]
pub struct News {
    /// Messages not seen before.
    pub messages: u32,
    /// Those of them that a person wrote.
    pub from_person: u32,
    /// Where each new message of the person's is: in the log, and in the host's array.
    pub(crate) person_at: Vec<(usize, usize)>,
    pub(crate) events: Vec<Event>,
    /// Whether more changed than the number of messages.
    pub(crate) notable: bool,
}

impl News {
    pub(super) fn tell_history(&mut self, reason: &'static str) {
        self.events.push(Event::new("history", reason));
        self.notable = true;
    }
}

/// How to treat the messages of one history.
#[derive(Default)]
pub struct Append {
    /// Turns at its start that the log has already.
    pub known: usize,
    /// Its replies are not requests to count or to add to.
    pub uncounted: bool,
    /// The messages of the history before, some of which a compaction keeps.
    pub seen: FxHashSet<Fingerprint>,
    /// The calls in those have had their effect.
    pub skips_seen_calls: bool,
    /// Where a summary stands, which is no news.
    pub summary_at: Option<usize>,
    /// Blocks that went out before a compaction and stay.
    pub kept: Vec<Sent>,
    /// Off for a first history, whose writes are old news.
    pub tells_writes: bool,
}

impl Append {
    pub fn run(
        &self,
        turns: Vec<Scanned<'_>>,
        (log, inbox): (&mut TaskLog, &mut Inbox),
        policy: &Policy,
        news: &mut News,
    ) {
        for (index, turn) in turns.into_iter().enumerate().skip(self.known) {
            log.push_message(
                LoggedMessage { is_uncounted: self.uncounted, ..turn.message },
                policy,
            );
            let was_seen = self.seen.contains(&turn.message.fingerprint);
            let is_summary = turn.message.is_summary || self.summary_at == Some(index);
            if !was_seen && !is_summary {
                news.messages += 1;
                news.from_person += u32::from(turn.message.from_person);
            }
            // An opening in place of another can pass for a summary, so only a host's mark counts.
            if turn.message.from_person && !was_seen && !turn.message.is_summary {
                news.person_at.push((log.messages().len().saturating_sub(1), turn.position));
            }
            if !(was_seen && self.skips_seen_calls) {
                turn.task_calls.into_iter().for_each(|it| self.enter_call(it, log, inbox, news));
            }
            for Sent { text, is_continuation, .. } in
                self.kept.iter().filter(|it| it.message == index)
            {
                log.push_entry(Entry::Kept(text.to_string(), *is_continuation));
            }
            for (id, result) in &turn.results {
                news.notable |= enter_result(*id, result, log, inbox);
            }
        }
    }

    fn enter_call(&self, call: TaskCall, log: &mut TaskLog, inbox: &mut Inbox, news: &mut News) {
        let mut recent = log.record().entries.iter().rev().take(REPORTED_LOOKBACK);
        let was_reported = recent.any(|(_, entry)| {
            matches!(entry, Entry::Reported(old) if old.key().is_some() && old.key() == call.key())
        });
        if was_reported {
            return;
        }
        if !inbox.hand_over(&call) && self.tells_writes && call.writes() {
            let reason = call.unread_reason();
            let request = log.now.counters.requests;
            news.events.push(Event { reason, ..Event::task_write(&call.tool, request) });
        }
        news.notable = true;
        log.push_entry(Entry::Call(call));
    }
}

/// Says whether the log was waiting for it.
fn enter_result(id: CallId, result: &ToolResult<'_>, log: &mut TaskLog, inbox: &mut Inbox) -> bool {
    let Some(call) = log.now.tasks.unanswered().find(|call| call.awaits(id)) else {
        inbox.answer_from(id, result, log);
        return false;
    };
    let outcome = match (read_result(call, &result.output()), inbox.take_answer(id)) {
        // The host may know more than the text that the model was given.
        (CallEffect::Done, Some(reported)) => reported,
        (read, _) => read,
    };
    log.push_entry(Entry::Answer(id, outcome));
    true
}
