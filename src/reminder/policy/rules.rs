//! What a version of the rules has to say.

use super::{Counters, Due, Settings};
use crate::tasks::TaskList;

/// One cadence and wording. Conversations under way depend on every byte, so a released version
/// never changes.
pub struct Rules {
    /// Its number in `reminders.version` and in a snapshot.
    pub version: u32,
    /// Which request from now gets a reminder if a task is open: 1 is the next.
    pub due_in: fn(&Counters, &Settings) -> Option<u32>,
    /// The paragraph that lists the tasks for what is due.
    pub reminder: fn(Due, &TaskList, &Settings) -> String,
    /// The paragraph that sends a stopping agent on.
    pub continuation: fn(&TaskList) -> String,
}
