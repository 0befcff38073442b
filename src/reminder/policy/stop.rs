//! Whether an agent that has stopped is sent on.

use crate::tasks::TaskList;

const MAX_CONTINUATIONS: u32 = 2;
/// How much of a message is read to decide on a stop, in UTF-16 units.
pub const STOP_TEXT: usize = 50_000;

/// What the last words of a turn say.
#[derive(Clone, Copy)]
pub struct Ending {
    /// The person interrupted the turn, or cancelled the job.
    pub is_called_off: bool,
    /// The agent waits for the person.
    pub waits: bool,
}

/// What is known when an agent stops.
pub struct Stop<'a> {
    pub list: &'a TaskList,
    pub ending: Ending,
    /// The model has ended its turn, with nothing left to run.
    pub has_stopped: bool,
    /// Continuations since the person last wrote.
    pub continuations: u32,
    /// It was sent on and has only talked since, so it has said its last word.
    pub idle_since_continuation: bool,
    pub hold: bool,
}

impl Stop<'_> {
    /// Why an agent with open tasks may stop, or `None` if it should go on.
    pub fn reason_to_allow(&self) -> Option<&'static str> {
        let reasons = [
            (!self.list.has_work(), "blocked"),
            (!self.has_stopped, "not-a-stop"),
            (self.ending.is_called_off, "aborted"),
            (self.hold, "hold"),
            (self.ending.waits, "question"),
            (self.continuations >= MAX_CONTINUATIONS, "limit"),
            (self.idle_since_continuation, "no-progress"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }
}
