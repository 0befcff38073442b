//! What belongs to one conversation: its summary and its model calls.

mod calls;
pub mod progress;
pub mod usage;

use serde::Serialize;

pub use self::calls::{Call, Calls, Question};
pub use self::progress::Progress;
pub use self::usage::{Prices, Purpose, Tally, Usage};
use super::layers::Layers;
use crate::fingerprint::Fingerprint;
use crate::project::State;

/// Is shown the layers, and the statement being checked, before their fingerprints are compared.
pub type Upgrade = fn(&mut LastAnswered, &mut State, &Layers, &str);

/// What a snapshot holds of a conversation's memory side.
#[derive(Default)]
pub struct Conversation {
    /// The latest one, masked.
    pub summary: String,
    pub since_summary: Progress,
    pub last_answered: LastAnswered,
    pub usage: Usage,
    /// No snapshot keeps them.
    pub calls: Calls,
    /// Set by a snapshot's reader, which can finish its migration only when it sees those texts.
    pub upgrade: Option<Upgrade>,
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
