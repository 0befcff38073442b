//! Version 2 of the rules: a reminder where real lists were most often found stale.
//! docs/figures.md has the data behind each number.

use super::due::{Due, Sign};
use super::rules::Rules;
use super::{Counters, Settings, cooldown, wording};
use crate::tasks::TaskList;

/// So many open tasks make a list long.
const LONG_LIST: usize = 4;

pub static RULES: Rules = Rules {
    version: 2,
    next,
    reminder: |due, list, settings| wording::reminder(opening(due), list, settings),
    continuation: wording::continuation,
};

fn next(counters: &Counters, list: &TaskList, settings: &Settings) -> Option<(u32, Sign)> {
    let earliest = cooldown::earliest(counters, settings)?;
    // Each threshold is given for an `after` of 8, and grows and shrinks with it.
    let until = |threshold: u32, passed: u32| {
        let threshold = settings.after.saturating_mul(threshold).div_ceil(8);
        threshold.saturating_sub(passed).max(earliest)
    };
    // Something that has just happened counts for the next request only.
    let now = |happened: bool, idle| (happened && until(idle, counters.idle) == 1).then_some(1);
    // The shape of the list cannot change without a write, so it is worth one reminder.
    let once =
        |holds: bool, idle| (holds && counters.unheeded == 0).then(|| until(idle, counters.idle));
    let unreminded = counters.idle.min(counters.since_reminder.unwrap_or(u32::MAX));

    let signs = [
        (Sign::PersonSpoke, now(counters.person_spoke, 3)),
        (Sign::SubAgentReturned, now(counters.sub_agent_returns, 4)),
        (Sign::SeveralInProgress, once(list.in_progress().count() > 1, 4)),
        (Sign::LongList, once(list.open().count() >= LONG_LIST, 8)),
        (Sign::Idle, Some(until(32, unreminded))),
    ];
    let coming = signs.into_iter().filter_map(|(sign, requests)| Some((requests?, sign)));
    coming.min_by_key(|(requests, _)| *requests)
}

fn opening(due: Due) -> &'static str {
    match due.sign.filter(|_| !due.compaction) {
        None => wording::COMPACTED,
        Some(Sign::PersonSpoke) => {
            "A user message has arrived since the task list was last updated."
        }
        Some(Sign::SubAgentReturned) => {
            "A sub-agent has returned since the task list was last updated."
        }
        Some(Sign::SeveralInProgress) => {
            "None of the tasks in progress has been updated for a while."
        }
        Some(Sign::LongList) => "Many tasks are open, and none has been updated for a while.",
        Some(Sign::Idle) => "The task list has not been updated for a long time.",
    }
}
