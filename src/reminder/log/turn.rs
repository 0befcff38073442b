//! Where the exchange stands, which decides whether a provider would take added text.

use super::LoggedMessage;

#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// The last message is the model's.
    pub replied: bool,
    pub unanswered_calls: u32,
    pub server_tool_running: bool,
    pub no_place_for_text: bool,
    /// The host wants nothing new in this request.
    pub held: bool,
    /// A continuation follows the last reply.
    pub continued: bool,
    /// Continuations since the person last wrote.
    pub continuations: u32,
    /// The model has called no tool since the last of them.
    pub idle_since_continuation: bool,
}

impl Turn {
    /// Whether `message` is the start of a reply, and so the answer to a request.
    pub fn is_answered_by(&self, message: &LoggedMessage) -> bool {
        message.is_reply && !(message.is_item && self.replied && !self.continued)
    }

    /// Takes the next message.
    pub fn take(&mut self, message: &LoggedMessage) {
        if self.is_answered_by(message) {
            (self.unanswered_calls, self.server_tool_running) = (0, false);
        }
        if message.is_reply {
            self.unanswered_calls = self.unanswered_calls.saturating_add(message.tools);
            self.server_tool_running |= message.blocks_text;
        } else {
            self.unanswered_calls = self.unanswered_calls.saturating_sub(message.tools);
            self.no_place_for_text = message.blocks_text;
        }
        self.idle_since_continuation &= message.tools == 0 && !message.from_person;
        if message.from_person {
            self.continuations = 0;
        }
        (self.replied, self.continued, self.held) = (message.is_reply, false, false);
    }

    /// Why nothing new can be added now.
    pub fn obstacle(&self) -> Option<&'static str> {
        (self.held.then_some("hold"))
            .or(self.server_tool_running.then_some("server-tool"))
            .or(self.replied.then_some("assistant-last"))
            .or((self.unanswered_calls > 0).then_some("unanswered-call"))
            .or(self.no_place_for_text.then_some("no-place"))
    }

    /// Whether the model has ended its turn, with nothing left to run.
    pub fn has_stopped(&self) -> bool {
        self.replied && self.unanswered_calls == 0 && !self.server_tool_running
    }

    /// Starts over where the messages that led here are out of sight.
    pub fn restart(&mut self) {
        let Self { continuations, idle_since_continuation, .. } = *self;
        *self = Self { continuations, idle_since_continuation, ..Self::default() };
    }
}
