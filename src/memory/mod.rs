//! Memory hints and the companion around them.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::fields::Field;

/// The memory side of a tap.
pub struct Companion(Saved);

/// The memory side of a snapshot.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Saved {
    turns: u32,
}

impl Companion {
    /// The names of its options.
    pub const OPTIONS: &[&str] = &["llm", "foundation", "memory", "hints"];

    /// A companion for a new conversation, or for the one that was `saved`.
    pub fn new(_: &Field<'_>, saved: Option<Saved>) -> Result<Self> {
        Ok(Self(saved.unwrap_or_default()))
    }

    /// Counts completed turns.
    pub fn note_request(&mut self, new_human_messages: u32, _: u32) {
        self.0.turns = self.0.turns.saturating_add(new_human_messages);
    }

    /// What a snapshot holds of it.
    pub fn save(&self) -> Saved {
        self.0.clone()
    }
}
