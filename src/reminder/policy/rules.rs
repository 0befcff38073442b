//! What a version of the rules has to say.

use super::due::Sign;
use super::{Counters, Due, Settings};
use crate::tasks::TaskList;

type Next = (u32, Sign);

/// One cadence and wording. Conversations under way depend on every byte, so a released version
/// never changes.
pub struct Rules {
    /// Its number in `reminders.version` and in a snapshot.
    pub version: u32,
    /// Which request from now gets a reminder if a task is open, and why: 1 is the next.
    pub next: fn(&Counters, &TaskList, &Settings) -> Option<Next>,
    /// The paragraph that lists the tasks for what is due.
    pub reminder: fn(Due, &TaskList, &Settings) -> String,
    /// The paragraph that sends a stopping agent on.
    pub continuation: fn(&TaskList) -> String,
}
