//! The versions of the timing: when a reminder comes, and in what words.
//!
//! Conversations under way depend on every byte, so a released version never changes, and neither
//! does a function here that it calls. The sentences state facts and never ask for secrecy, because
//! models take an order to keep quiet about a reminder for an attack.

use super::Settings;
use super::counters::{Counters, Due, Sign};
use crate::tasks::TaskList;
use crate::tasks::listing::{self, MAX_ID, one_line};

pub static TIMINGS: &[&Timing] = &[&VERSION_1, &VERSION_2];

const NOT_UPDATED: &str = "The task list has not been updated for a while.";
const COMPACTED: &str = "The earlier conversation was summarized, and the task list still stands.";
const STOPPED: &str = "The turn ended with work left on the task list.";
const UPKEEP: &str = "If the list is out of date, update it and drop items that no longer apply. \
    The user's latest request comes first.";
const GO_ON: &str = "Continue with them, or update the list and drop items that no longer apply. \
    The user's latest request comes first.";

/// Writes that a task may stay in progress through before it is pointed out.
const STUCK_AFTER_WRITES: u32 = 5;
/// So many open tasks make a list long, in version 2.
const LONG_LIST: usize = 4;

/// Which request from now gets a reminder, where 1 is the next, and why.
type Next = (u32, Sign);

/// One version of the timing.
pub struct Timing {
    /// Its number in `reminders.version` and in a snapshot.
    pub version: u32,
    /// The next reminder, given that a task is open.
    pub next: fn(&Counters, &TaskList, &Settings) -> Option<Next>,
    /// The paragraph that lists the tasks for what is due.
    pub reminder: fn(Due, &TaskList, &Settings) -> String,
    /// The paragraph that sends a stopping agent on.
    pub continuation: fn(&TaskList) -> String,
}

/// A reminder after so many idle requests, and then ever more rarely.
static VERSION_1: Timing = Timing {
    version: 1,
    next: |counters, _, settings| {
        let earliest = after_cooldown(counters, settings)?;
        Some((settings.after.saturating_sub(counters.idle).max(earliest), Sign::Idle))
    },
    reminder: |due, list, settings| {
        reminder(if due.compaction { COMPACTED } else { NOT_UPDATED }, list, settings)
    },
    continuation,
};

/// A reminder at the moments when real lists were most often found stale. docs/figures.md has the
/// data behind each number.
static VERSION_2: Timing = Timing {
    version: 2,
    next: next_moment,
    reminder: |due, list, settings| reminder(opening_for(due), list, settings),
    continuation,
};

fn next_moment(counters: &Counters, list: &TaskList, settings: &Settings) -> Option<Next> {
    let earliest = after_cooldown(counters, settings)?;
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

fn opening_for(due: Due) -> &'static str {
    match due.sign.filter(|_| !due.compaction) {
        None => COMPACTED,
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

/// The first request from now that may get a reminder: 1 is the next. `None` until the next write.
fn after_cooldown(counters: &Counters, settings: &Settings) -> Option<u32> {
    let cooling = counters
        .since_reminder
        .map_or(0, |since| cooldown(counters, settings).saturating_sub(since));
    (counters.unheeded < settings.limit).then_some(cooling.max(1))
}

fn cooldown(counters: &Counters, settings: &Settings) -> u32 {
    // Plain multiplication gives the same result on every platform; `powi` need not.
    let (mut factor, mut power, mut exponent) =
        (1.0, settings.backoff, counters.unheeded.saturating_sub(1));
    while exponent > 0 {
        factor *= if exponent % 2 == 1 { power } else { 1.0 };
        (power, exponent) = (power * power, exponent / 2);
    }
    (f64::from(settings.cooldown) * factor).ceil() as u32
}

/// The paragraph that lists the tasks, after our `opening` or the host's.
fn reminder(opening: &str, list: &TaskList, settings: &Settings) -> String {
    about_tasks(settings.text.as_deref().unwrap_or(opening), list, UPKEEP)
}

/// The paragraph that sends a stopping agent on.
fn continuation(list: &TaskList) -> String {
    about_tasks(STOPPED, list, GO_ON)
}

fn about_tasks(opening: &str, list: &TaskList, closing: &str) -> String {
    [opening, "\nOpen tasks:\n", &listing::open_tasks(list), &remarks(list), closing].concat()
}

fn remarks(list: &TaskList) -> String {
    let mut remarks = match list.in_progress().count() {
        0 | 1 => String::new(),
        count => format!("{count} tasks are in progress at once.\n"),
    };
    let longest = list.in_progress().max_by_key(|(_, writes)| *writes);
    if let Some((task, writes)) = longest.filter(|(_, writes)| *writes >= STUCK_AFTER_WRITES) {
        let id = one_line(&task.id, MAX_ID);
        remarks.push_str(&format!("Task #{id} has stayed in progress through {writes} updates.\n"));
    }
    remarks
}
