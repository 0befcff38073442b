//! What belongs to one conversation: its summary and its model calls.

mod calls;
pub mod usage;

use serde::Serialize;

pub use self::calls::{Call, Calls, Question};
pub use self::usage::{Prices, Purpose, Tally, Usage};
use super::layers::Layers;
use crate::fingerprint::Fingerprint;
use crate::project::State;

/// Finishes the migration of an old snapshot's fingerprints, given the texts that they were made
/// from: the layers, and the statement being checked.
pub type Upgrade = fn(&mut LastAnswered, &mut State, &Layers, &str);

/// One conversation's summary and model calls.
#[derive(Default)]
pub struct Conversation {
    /// The latest summary, masked.
    pub summary: String,
    pub since_summary: Progress,
    pub last_answered: LastAnswered,
    pub usage: Usage,
    /// The calls in flight, which no snapshot keeps.
    pub calls: Calls,
    /// Set if the conversation comes from a snapshot whose migration is not finished.
    pub upgrade: Option<Upgrade>,
}

/// How far a conversation has gone.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Messages from the person.
    pub turns: u32,
    /// Messages from anyone.
    pub messages: u32,
}

impl Progress {
    pub fn add(&mut self, more: Self) {
        self.turns = self.turns.saturating_add(more.turns);
        self.messages = self.messages.saturating_add(more.messages);
    }

    pub fn subtract(&mut self, less: Self) {
        self.turns = self.turns.saturating_sub(less.turns);
        self.messages = self.messages.saturating_sub(less.messages);
    }
}

/// The texts that the model last answered about. It is not asked about the same ones again.
#[derive(Default)]
pub struct LastAnswered {
    pub hint: Option<Fingerprint>,
    pub objection: Option<Fingerprint>,
}

#[derive(Serialize)]
struct SummaryStatus<'a> {
    text: &'a str,
    stale: bool,
    messages: u32,
    turns: u32,
}

impl Conversation {
    pub fn summary_status(&self) -> impl Serialize {
        let Progress { turns, messages } = self.since_summary;
        SummaryStatus { text: &self.summary, stale: messages > 0, messages, turns }
    }
}
