//! Whether an agent that has stopped is sent on.

use super::stop_cancels::{cancels, marks_interruption};
use super::stop_waits::waits;
use crate::format::Message;
use crate::tasks::TaskList;

const MAX_CONTINUATIONS: u32 = 2;

/// What is known when `onStop` is called.
pub struct Stop<'a> {
    pub list: &'a TaskList,
    /// The last item of the reply.
    pub last: Option<Message<'a>>,
    /// The words of the reply.
    pub reply: &'a str,
    /// The words of the message that it answers, which may be a tool's.
    pub answered: &'a str,
    /// The words of the person's last message.
    pub prompt: &'a str,
    /// The model has ended its turn, with nothing left to run.
    pub has_stopped: bool,
    /// Continuations since the person last wrote.
    pub continuations: u32,
    /// It was sent on and has only talked since, so it has said its last word.
    pub idle_since_continuation: bool,
    pub aborted: bool,
    pub hold: bool,
}

impl Stop<'_> {
    /// Why an agent with open tasks may stop, or `None` if it should go on.
    pub fn reason_to_allow(&self) -> Option<&'static str> {
        let stop_reason = self.last.as_ref().map(|last| last.value.word("stopReason"));
        let was_cut = matches!(stop_reason.as_deref(), Some("aborted" | "error"));
        let is_called_off = cancels(self.prompt)
            || [self.prompt, self.answered].into_iter().any(marks_interruption);
        let reasons = [
            (!self.list.has_work(), "blocked"),
            (!self.has_stopped, "not-a-stop"),
            (self.aborted || was_cut || is_called_off, "aborted"),
            (self.hold, "hold"),
            (waits(self.reply), "question"),
            (self.continuations >= MAX_CONTINUATIONS, "limit"),
            (self.idle_since_continuation, "no-progress"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }
}
