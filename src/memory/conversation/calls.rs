//! Model calls in flight.

use super::Progress;
use super::usage::Purpose;
use crate::error::{Code, Result};
use crate::fingerprint::Fingerprint;
use crate::memory::layers::Layers;

/// What was asked, with what is needed to take the answer.
pub enum Question {
    Hint(Layers),
    /// Holds the fingerprint of the layers and the statement.
    Objection(Layers, Fingerprint),
    /// Counts the messages that the new summary will cover.
    Summary(Progress),
    /// Holds the id of the hint to word as a rule.
    Rule(String),
    Revision(Layers),
}

impl Question {
    pub fn purpose(&self) -> Purpose {
        match self {
            Self::Hint(_) => Purpose::Hint,
            Self::Objection(..) => Purpose::Consistency,
            Self::Summary(_) => Purpose::Summary,
            Self::Rule(_) | Self::Revision(_) => Purpose::Memory,
        }
    }
}

pub struct Call {
    ticket: u32,
    pub question: Question,
    pub prompt_chars: u32,
}

#[derive(Default)]
pub struct Calls {
    last_ticket: u32,
    open: Vec<Call>,
}

impl Calls {
    /// Gives the ticket that the answer has to come back with.
    pub fn start(&mut self, question: Question, prompt_chars: u32) -> u32 {
        self.last_ticket = self.last_ticket.wrapping_add(1);
        self.open.push(Call { ticket: self.last_ticket, question, prompt_chars });
        self.last_ticket
    }

    pub fn end(&mut self, ticket: u32) -> Result<Call> {
        let place = self.open.iter().position(|call| call.ticket == ticket);
        let place = place.ok_or_else(|| Code::InvalidInput.error("ticket names no open call"))?;
        Ok(self.open.remove(place))
    }

    pub fn any(&self, is_wanted: impl Fn(&Question) -> bool) -> bool {
        self.open.iter().any(|call| is_wanted(&call.question))
    }

    /// Refuses a `method` whose last call has not ended.
    pub fn refuse_if_any(&self, method: &str, is_its: impl Fn(&Question) -> bool) -> Result<()> {
        if self.any(is_its) {
            return Err(Code::Busy.error(format!("{method} is still waiting for the model")));
        }
        Ok(())
    }
}
