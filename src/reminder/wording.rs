//! The words of a reminder, version 1. Changing one would break every conversation in progress.
//!
//! They state facts. An order to keep quiet about the reminder is what models take for an attack.

use super::Options;
use super::cadence::Due;
use crate::tag;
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

/// The one block for everything that is due.
pub fn reminder(due: Due, list: &TaskList, host_texts: &[String], options: &Options) -> String {
    let opening = options.text.as_deref().unwrap_or(if due.compaction { COMPACTED } else { IDLE });
    block(due.lists_tasks().then(|| about_tasks(opening, list, UPKEEP)), host_texts)
}

/// The block that sends a stopping agent on.
pub fn continuation(list: &TaskList, host_texts: &[String]) -> String {
    block(Some(about_tasks(STOPPED, list, GO_ON)), host_texts)
}

fn block(about_tasks: Option<String>, host_texts: &[String]) -> String {
    let paragraphs: Vec<&str> = about_tasks.iter().chain(host_texts).map(String::as_str).collect();
    [tag::OPEN, &paragraphs.join("\n\n"), tag::CLOSE].join("\n")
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
