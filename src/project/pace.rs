//! When the model may be asked without the person having asked for it: not soon after a
//! suggestion, and less often while it has nothing to say or keeps failing.

/// This many changed inputs end a cooldown early.
const CHANGES_PER_COOLDOWN: u32 = 3;
/// Silences in a row after which every other chance is skipped. Twice as many skip two, and so on.
const SILENCES_PER_SKIP: u32 = 5;
const MAX_SKIPS_FOR_SILENCE: u32 = 3;
/// Failures in a row after which skipping starts. It doubles with each further one.
const FAILURES_BEFORE_SKIP: u32 = 3;
const MAX_DOUBLINGS: u32 = 4;

/// What has passed since the person was last spoken to.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Elapsed {
    pub turns: u32,
    /// Changed summaries, or statements checked.
    pub changes: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pace {
    /// How often the person was spoken to.
    pub suggestions: u32,
    pub since_suggestion: Option<Elapsed>,
    pub silences: u32,
    pub failures: u32,
    pub chances_to_skip: u32,
}

impl Pace {
    pub fn note_turns(&mut self, turns: u32) {
        if let Some(since) = &mut self.since_suggestion {
            since.turns = since.turns.saturating_add(turns);
        }
    }

    pub fn note_change(&mut self) {
        if let Some(since) = &mut self.since_suggestion {
            since.changes = since.changes.saturating_add(1);
        }
    }

    pub fn is_cooling_down(&self, cooldown: u32) -> bool {
        let is_soon = |it: Elapsed| it.turns < cooldown && it.changes < CHANGES_PER_COOLDOWN;
        self.since_suggestion.is_some_and(is_soon)
    }

    /// Uses up one chance to ask. Gives the reason not to, if there is one.
    pub fn reason_to_wait(&mut self, cooldown: u32) -> Option<&'static str> {
        if self.is_cooling_down(cooldown) {
            return Some("cooldown");
        }
        self.chances_to_skip = self.chances_to_skip.checked_sub(1)?;
        Some("backoff")
    }

    pub fn note_suggestion(&mut self) {
        let suggestions = self.suggestions.wrapping_add(1);
        *self = Self { suggestions, since_suggestion: Some(Elapsed::default()), ..Self::default() };
    }

    /// Makes the changes that led from `base` to `changed`. A suggestion on either side starts the
    /// wait anew.
    pub fn take_changes(&mut self, changed: Self, base: Self) {
        if changed.suggestions != base.suggestions {
            *self = Self { suggestions: self.suggestions.wrapping_add(1), ..changed };
        } else if self.suggestions == base.suggestions {
            let moved = |own: &mut u32, to: u32, from: u32| {
                *own = own.saturating_add(to).saturating_sub(from);
            };
            moved(&mut self.silences, changed.silences, base.silences);
            moved(&mut self.failures, changed.failures, base.failures);
            moved(&mut self.chances_to_skip, changed.chances_to_skip, base.chances_to_skip);
            if let (Some(own), Some(to), Some(from)) =
                (&mut self.since_suggestion, changed.since_suggestion, base.since_suggestion)
            {
                moved(&mut own.turns, to.turns, from.turns);
                moved(&mut own.changes, to.changes, from.changes);
            }
        }
    }

    /// The model answered, and nothing was shown. Only some silences `count` towards asking less.
    pub fn note_silence(&mut self, count: bool) {
        self.failures = 0;
        self.silences = self.silences.saturating_add(count.into());
        self.chances_to_skip = (self.silences / SILENCES_PER_SKIP).min(MAX_SKIPS_FOR_SILENCE);
    }

    pub fn note_failure(&mut self) {
        self.failures = self.failures.saturating_add(1);
        let doublings = self.failures.checked_sub(FAILURES_BEFORE_SKIP);
        self.chances_to_skip = doublings.map_or(0, |doublings| 1 << doublings.min(MAX_DOUBLINGS));
    }
}
