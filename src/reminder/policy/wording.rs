//! The words that the versions of the rules share. Released versions depend on every byte.
//!
//! They state facts. An order to keep quiet about a reminder is what models take for an attack.

use super::Settings;
use crate::tasks::TaskList;
use crate::tasks::listing::{self, MAX_ID, one_line};

pub const COMPACTED: &str =
    "The earlier conversation was summarized, and the task list still stands.";
const STOPPED: &str = "The turn ended with work left on the task list.";
const UPKEEP: &str = "If the list is out of date, update it and drop items that no longer apply. \
    The user's latest request comes first.";
const GO_ON: &str = "Continue with them, or update the list and drop items that no longer apply. \
    The user's latest request comes first.";

/// Writes that a task may stay in progress through before it is pointed out.
const STUCK_AFTER_WRITES: u32 = 5;

/// The paragraph that lists the tasks, after our `opening` or the host's.
pub fn reminder(opening: &str, list: &TaskList, settings: &Settings) -> String {
    about_tasks(settings.text.as_deref().unwrap_or(opening), list, UPKEEP)
}

/// The paragraph that sends a stopping agent on.
pub fn continuation(list: &TaskList) -> String {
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
