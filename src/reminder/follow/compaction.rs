//! Carries the tasks over a compaction, and has them listed if it hid them.

use rustc_hash::FxHashSet;

use super::append::{Append, News};
use crate::fingerprint::Fingerprint;
use crate::reminder::history::{Compaction, Scanned};
use crate::reminder::log::{Inbox, LoggedMessage, Record, State, TaskLog};
use crate::reminder::policy::Policy;
use crate::tasks::dialect::read_result;
use crate::tasks::{TaskList, TaskState, listing};

/// Makes `log` that of the compacted history, and gives the record that it had.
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

fn lists_just(block: &str, lines: &str) -> bool {
    block
        .split_once(lines)
        .is_some_and(|(before, after)| before.ends_with(":\n") && !after.starts_with("- "))
}
