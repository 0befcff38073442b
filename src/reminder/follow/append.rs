//! Enters newly read messages in the log. After a compaction they start a new log, into which the
//! tasks are carried over.

use rustc_hash::FxHashSet;

use crate::fingerprint::Fingerprint;
use crate::format::ToolResult;
use crate::reminder::Event;
use crate::reminder::history::{Compaction, Scanned};
use crate::reminder::log::{Entry, Inbox, LoggedMessage, Record, Sent, State, TaskLog};
use crate::reminder::policy::Policy;
use crate::tasks::dialect::read_result;
use crate::tasks::{CallEffect, CallId, TaskCall, TaskList, TaskState, listing};

/// How many entries back a call in the history is looked for among those reported earlier.
const REPORTED_LOOKBACK: usize = 32;

/// What a history brought.
#[derive(Debug, Default)]
pub struct News {
    /// How many messages were not seen before.
    pub messages: u32,
    /// How many of the new messages a person wrote.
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
    /// How many turns at the start of the history the log has already.
    pub known: usize,
    /// The replies in this history count as no requests, and so bring no reminders.
    pub uncounted: bool,
    /// The messages of the history before, some of which a compaction keeps.
    pub seen: FxHashSet<Fingerprint>,
    /// The task calls in the `seen` messages have been applied, and must not be applied again.
    pub skips_seen_calls: bool,
    /// Where the summary stands, so that it is not counted as a new message.
    pub summary_at: Option<usize>,
    /// Blocks that went out before a compaction and stay.
    pub kept: Vec<Sent>,
    /// Whether task writes cause events. Those in the first history that a tap sees do not.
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
            // A new first message can pass for a summary, so only a host's mark counts.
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

/// Enters a tool result, and says whether a task call in the log was waiting for it.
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

/// Replaces `log` by the log of the compacted history, and gives the old record. The tasks carry
/// over, and are listed again if the compaction has hidden them.
pub fn carry_over(
    compaction: Compaction,
    mut turns: Vec<Scanned<'_>>,
    (log, inbox): (&mut TaskLog, &mut Inbox),
    policy: &Policy,
    news: &mut News,
) -> Record {
    let Compaction { head, has_summary } = compaction;
    let mut start = log.state_to_carry(policy);
    let had_history = !log.messages().is_empty();
    let has_tasks = !inbox.preview(log).tasks.list().all().is_empty();
    let carries = had_history && (has_tasks || !start.counters.host_texts.is_empty());
    if !carries && policy.is_sticky() {
        // With nothing to carry, starting afresh gives what any other instance would.
        start = State::default();
    }
    // Reminders stay in the unchanged start, whose cache and thinking blocks depend on them.
    let stays = |at: usize| carries && at < head && at + 1 < turns.len();
    let kept: Vec<_> = log.sent().iter().filter(|sent| stays(sent.message)).cloned().collect();
    let prunes_every_step = !has_summary && is_just_compacted(log);
    let shown = if carries { list_shown_by(&turns) } else { TaskList::default() };
    if let Some(last) = turns.last_mut().filter(|last| carries && last.message.is_summary) {
        // A Responses item is otherwise part of a reply, and nothing may be added after a reply.
        last.message.is_reply &= !last.message.is_item;
    }
    let seen = log.messages().iter().flat_map(LoggedMessage::fingerprints).collect();
    if had_history {
        mark_what_came(compaction, &mut turns, log.messages(), &seen);
    }

    let old = std::mem::replace(log, TaskLog::starting(start)).into_record();
    let append = Append {
        uncounted: carries || !policy.settings.replays,
        seen,
        skips_seen_calls: carries,
        summary_at: (had_history && has_summary).then_some(head),
        kept,
        tells_writes: had_history,
        ..Append::default()
    };
    append.run(turns, (log, inbox), policy, news);

    let state = inbox.preview(log);
    let lines = listing::open_tasks(&state.tasks.list());
    let is_in_sight = lines == listing::open_tasks(&shown)
        || log.sent().last().is_some_and(|sent| lists_just(&sent.text, &lines));
    let was_listed = prunes_every_step && state.counters.listed_after_compaction;
    if carries && !is_in_sight && !was_listed {
        log.hide_list();
    }
    old
}

/// Marks the messages that a later compaction may replace. What the person writes after the summary
/// is left out, so that editing it is still a rewind.
fn mark_what_came(
    Compaction { head, has_summary }: Compaction,
    turns: &mut [Scanned<'_>],
    old: &[LoggedMessage],
    seen: &FxHashSet<Fingerprint>,
) {
    let mut may_be_summary = has_summary;
    for (index, Scanned { message, .. }) in turns.iter_mut().enumerate() {
        if let Some(unchanged) = old.get(index).filter(|_| index < head) {
            message.came_with_compaction = unchanged.came_with_compaction;
            continue;
        }
        message.came_with_compaction = may_be_summary || !message.from_person;
        may_be_summary &=
            !(message.is_summary || message.is_reply && seen.contains(&message.fingerprint));
    }
}

/// Whether no request has been answered since the last compaction.
fn is_just_compacted(log: &TaskLog) -> bool {
    log.messages().last().is_some_and(|last| last.came_with_compaction)
}

/// The list that a model can work out from these messages alone.
fn list_shown_by(turns: &[Scanned<'_>]) -> TaskList {
    let mut tasks = TaskState::default();
    // A provider ignores what comes before its own summary.
    let from = turns.iter().rposition(|it| it.message.is_summary && it.message.is_reply);
    for turn in turns.iter().skip(from.unwrap_or(0)) {
        turn.task_calls.iter().for_each(|call| tasks.call(call.clone()));
        for (id, result) in &turn.results {
            let call = tasks.unanswered().find(|call| call.awaits(*id));
            if let Some(outcome) = call.map(|call| read_result(call, &result.output())) {
                tasks.answer(*id, &outcome);
            }
        }
    }
    tasks.list().into_owned()
}

/// Whether the reminder `block` lists the tasks in `lines` and no others.
fn lists_just(block: &str, lines: &str) -> bool {
    block
        .split_once(lines)
        .is_some_and(|(before, after)| before.ends_with(":\n") && !after.starts_with("- "))
}
