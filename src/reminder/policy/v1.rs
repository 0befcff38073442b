//! Version 1 of the rules: a reminder after so many idle requests, and then ever more rarely.
//!
//! Its words state facts. An order to keep quiet about a reminder is what models take for an attack.

use super::rules::Rules;
use super::{Counters, Settings};
use crate::tasks::TaskList;
use crate::tasks::listing::{self, MAX_ID, one_line};

const IDLE: &str = "The task list has not been updated for a while.";
const COMPACTED: &str = "The earlier conversation was summarized, and the task list still stands.";
const STOPPED: &str = "The turn ended with work left on the task list.";
const UPKEEP: &str = "If the list is out of date, update it and drop items that no longer apply. \
    The user's latest request comes first.";
const GO_ON: &str = "Continue with them, or update the list and drop items that no longer apply. \
    The user's latest request comes first.";

/// Writes that a task may stay in progress through before it is pointed out.
const STUCK_AFTER_WRITES: u32 = 5;

pub static RULES: Rules = Rules {
    version: 1,
    due_in,
    reminder: |due, list, settings| {
        let ours = if due.compaction { COMPACTED } else { IDLE };
        about_tasks(settings.text.as_deref().unwrap_or(ours), list, UPKEEP)
    },
    continuation: |list| about_tasks(STOPPED, list, GO_ON),
};

fn due_in(counters: &Counters, settings: &Settings) -> Option<u32> {
    let cooling =
        counters.since_reminder.map_or(0, |since| wait(counters, settings).saturating_sub(since));
    let requests = settings.after.saturating_sub(counters.idle).max(cooling).max(1);
    (counters.unheeded < settings.limit).then_some(requests)
}

fn wait(counters: &Counters, settings: &Settings) -> u32 {
    // Plain multiplication gives the same result on every platform; `powi` need not.
    let (mut factor, mut power, mut exponent) =
        (1.0, settings.backoff, counters.unheeded.saturating_sub(1));
    while exponent > 0 {
        factor *= if exponent % 2 == 1 { power } else { 1.0 };
        (power, exponent) = (power * power, exponent / 2);
    }
    (f64::from(settings.cooldown) * factor).ceil() as u32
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
