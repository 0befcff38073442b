//! When the model may be asked unbidden: not twice about one thing, not soon after speaking,
//! and less often while it has nothing to say or keeps failing.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;

/// This many changed inputs end a cooldown early.
const CHANGES_PER_COOLDOWN: u32 = 3;
/// Silences in a row after which every other chance is skipped. Twice as many skip two, and so on.
const SILENCES_PER_SKIP: u32 = 5;
const MAX_SKIPS_FOR_SILENCE: u32 = 3;
/// Failures in a row after which skipping starts. It doubles with each further one.
const FAILURES_BEFORE_SKIP: u32 = 3;
const MAX_DOUBLINGS: u32 = 4;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Cooldown {
    turns: u32,
    changes: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pace {
    /// What the model last gave an answer about.
    answered: Option<Digest>,
    /// What has passed since the person was last spoken to.
    since: Option<Cooldown>,
    silences: u32,
    failures: u32,
    skips: u32,
}

impl Pace {
    pub fn note_turns(&mut self, turns: u32) {
        if let Some(since) = &mut self.since {
            since.turns = since.turns.saturating_add(turns);
        }
    }

    pub fn note_change(&mut self) {
        if let Some(since) = &mut self.since {
            since.changes = since.changes.saturating_add(1);
        }
    }

    /// Takes one chance to ask about `input`, or gives the reason not to.
    pub fn admit(&mut self, input: Digest, cooldown: u32) -> Result<(), &'static str> {
        let cooling =
            |since: Cooldown| since.turns < cooldown && since.changes < CHANGES_PER_COOLDOWN;
        if self.answered == Some(input) {
            Err("unchanged")
        } else if self.since.is_some_and(cooling) {
            Err("cooldown")
        } else if self.skips > 0 {
            self.skips -= 1;
            Err("backoff")
        } else {
            Ok(())
        }
    }

    /// The answer about `input` reached the person.
    pub fn spoke(&mut self, input: Digest) {
        *self = Self { answered: Some(input), since: Some(Cooldown::default()), ..Self::default() };
    }

    /// The model answered about `input`, and nothing was shown.
    pub fn stayed_silent(&mut self, input: Digest) {
        self.answered = Some(input);
        self.failures = 0;
        self.skips = 0;
    }

    /// Counts a silence towards asking less often.
    pub fn thin_out(&mut self) {
        self.silences = self.silences.saturating_add(1);
        self.skips = (self.silences / SILENCES_PER_SKIP).min(MAX_SKIPS_FOR_SILENCE);
    }

    pub fn failed(&mut self) {
        self.failures = self.failures.saturating_add(1);
        let doublings = self.failures.checked_sub(FAILURES_BEFORE_SKIP);
        self.skips = doublings.map_or(0, |doublings| 1 << doublings.min(MAX_DOUBLINGS));
    }

    /// The same input may now get another answer.
    pub fn forget_answer(&mut self) {
        self.answered = None;
    }
}
