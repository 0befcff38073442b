//! Version 1 of the rules: a reminder after so many idle requests, and then ever more rarely.

use super::due::Sign;
use super::rules::Rules;
use super::{cooldown, wording};

const IDLE: &str = "The task list has not been updated for a while.";

pub static RULES: Rules = Rules {
    version: 1,
    next: |counters, _, settings| {
        let earliest = cooldown::earliest(counters, settings)?;
        Some((settings.after.saturating_sub(counters.idle).max(earliest), Sign::Idle))
    },
    reminder: |due, list, settings| {
        wording::reminder(if due.compaction { wording::COMPACTED } else { IDLE }, list, settings)
    },
    continuation: wording::continuation,
};
