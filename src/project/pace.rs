//! When to ask a model, or speak to the person, unbidden: not soon after the last time, and less
//! often while nothing comes of it. A tap has no clock and counts turns; a coding agent counts days.

use serde::{Deserialize, Serialize};

/// This many changed inputs end a cooldown early.
const CHANGES_PER_COOLDOWN: u32 = 3;
/// Silences in a row after which every other chance is skipped. Twice as many skip two, and so on.
const SILENCES_PER_SKIP: u32 = 5;
const MAX_SKIPS_FOR_SILENCE: u32 = 3;
/// Failures in a row after which skipping starts. It doubles with each further one.
const FAILURES_BEFORE_SKIP: u32 = 3;
const MAX_DOUBLINGS: u32 = 4;

/// What has passed since the person was last spoken to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Elapsed {
    pub turns: u32,
    /// Changed summaries, or statements checked.
    pub changes: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pace {
    pub since_suggestion: Option<Elapsed>,
    pub silences: u32,
    pub failures: u32,
    pub chances_to_skip: u32,
}

/// An event that changes a [`Pace`].
#[derive(Clone, Copy)]
pub(crate) enum Paced {
    Turns(u32),
    ChangedInput,
    Skip,
    Suggestion,
    /// The model answered, and nothing was shown. Only some silences count towards asking less.
    Silence {
        counts: bool,
    },
    Failure,
}

impl Pace {
    pub fn is_cooling_down(&self, cooldown: u32) -> bool {
        let is_soon = |it: Elapsed| it.turns < cooldown && it.changes < CHANGES_PER_COOLDOWN;
        self.since_suggestion.is_some_and(is_soon)
    }

    pub fn note(&mut self, paced: Paced) {
        match (paced, &mut self.since_suggestion) {
            (Paced::Turns(turns), Some(since)) => since.turns = since.turns.saturating_add(turns),
            (Paced::ChangedInput, Some(since)) => since.changes = since.changes.saturating_add(1),
            (Paced::Turns(_) | Paced::ChangedInput, None) => {}
            (Paced::Skip, _) => self.chances_to_skip = self.chances_to_skip.saturating_sub(1),
            (Paced::Suggestion, _) => {
                *self = Self { since_suggestion: Some(Elapsed::default()), ..Self::default() };
            }
            (Paced::Silence { counts }, _) => {
                (self.failures, self.silences) = (0, self.silences.saturating_add(counts.into()));
                self.chances_to_skip =
                    (self.silences / SILENCES_PER_SKIP).min(MAX_SKIPS_FOR_SILENCE);
            }
            (Paced::Failure, _) => {
                self.failures = self.failures.saturating_add(1);
                let doublings = self.failures.checked_sub(FAILURES_BEFORE_SKIP);
                self.chances_to_skip = doublings.map_or(0, |it| 1 << it.min(MAX_DOUBLINGS));
            }
        }
    }
}

const DAY: f64 = 24.0 * 60.0 * 60.0 * 1000.0;
/// A rule has to recur, so fewer conversations would seldom be worth a model's time or the person's.
const WORTH_LEARNING: u32 = 3;
const WORTH_TELLING: u32 = 10;
/// A model that has been mended is tried again within about two months.
const MAX_LEARN_DOUBLINGS: usize = 6;

/// What a coding agent knows of a project. Times are milliseconds since 1970.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Calendar {
    /// Oldest first.
    past: Vec<Past>,
    now: f64,
    new_conversations: u32,
    last_learnt: f64,
    may_learn: bool,
}

#[derive(Deserialize)]
struct Past {
    kind: String,
    time: f64,
}

/// What may happen now: a run of `learn`, a hint, or else a line about new conversations.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Due {
    learn: bool,
    hint: bool,
    new_conversations: bool,
}

impl Calendar {
    /// At most one run and one line a day. Each failed run in a row doubles the wait for the next.
    pub fn due(&self) -> Due {
        let times = |kind| self.past.iter().filter(move |it| it.kind == kind).map(|it| it.time);
        let days_since = |kind| (self.now - times(kind).fold(0.0, f64::max)) / DAY;
        let may_speak = days_since("hint").min(days_since("new-conversations")) >= 1.0;
        // Each line about new conversations that no run of `learn` follows doubles the wait.
        let unheeded = times("new-conversations").filter(|time| *time > self.last_learnt).count();
        let has_waited = days_since("new-conversations") >= 3.5 * (unheeded.max(1) as f64).exp2();
        // A run is noted as it starts and again if it fails, so the last failures pair up with runs.
        let mut runs = self.past.iter().rev().filter(|it| it.kind.starts_with("learn"));
        let failures = std::iter::from_fn(|| {
            runs.next().filter(|it| it.kind == "learn-failed")?;
            runs.next()
        });
        let wait = f64::from(1 << failures.take(MAX_LEARN_DOUBLINGS).count());
        let new = self.new_conversations;
        Due {
            learn: self.may_learn && new >= WORTH_LEARNING && days_since("learn") >= wait,
            hint: may_speak,
            new_conversations: may_speak && has_waited && !self.may_learn && new >= WORTH_TELLING,
        }
    }
}
