//! Memory hints and the companion around them.
//!
//! A method that needs the model returns an [`Outcome`] holding an [`Ask`]. The host awaits the
//! model and hands the [`Answer`] to [`Companion::answer`]. Project memory is never held here: it
//! is lent for one call, and only [`Companion::accept`] and its preview say how to change it.

mod call;
mod decision;
mod edit;
mod hint;
mod instructions;
mod known;
mod language;
mod layers;
mod ledger;
mod objection;
mod outcome;
mod pace;
mod prompt;
mod reply;
mod revision;
mod secrets;
mod settings;
mod summary;
mod themes;
mod usage;

use serde::{Deserialize, Serialize};

pub use call::Answer;
pub use edit::{Change, Splice};
pub use layers::MAX_LAYER_LENGTH;
pub use ledger::Record;
pub use outcome::{Ask, Event, Outcome};

use crate::error::{Code, Result};
use crate::fields::Field;

/// The memory side of one conversation.
pub struct Companion {
    settings: settings::Settings,
    state: Saved,
    secrets: secrets::Secrets,
    calls: call::Calls,
}

/// What a snapshot keeps. Its fields are part of snapshot format 1, and hold no secret.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Saved {
    summary: String,
    /// Whether the host was ever seen to have a memory, which `accept` must then not start anew.
    has_memory: bool,
    unsummarised: summary::Progress,
    themes: themes::Themes,
    ledger: ledger::Ledger,
    hints: pace::Pace,
    objections: pace::Pace,
    usage: usage::Usage,
}

impl Companion {
    /// The top-level options that [`new`](Self::new) reads.
    pub const OPTIONS: &[&str] = &[
        "llm",
        "foundation",
        "memory",
        "summary",
        "decisions",
        "hints",
        "timeout",
        "promptBudget",
        "prices",
    ];

    /// A companion that starts afresh, or where `saved` left off.
    pub fn new(options: &Field, saved: Option<Saved>) -> Result<Self> {
        let state = saved.unwrap_or_default();
        let sound = language::text::length(&state.summary) <= 2 * MAX_LAYER_LENGTH
            && state.themes.is_sound()
            && state.ledger.is_sound();
        if !sound {
            return Err(Code::BadSnapshot.error("snapshot holds more hint state than a tap can"));
        }
        let settings = settings::Settings::read(options)?;
        let mut companion =
            Self { settings, state, secrets: Default::default(), calls: Default::default() };
        if let Some(summary) = options.get("summary").text(MAX_LAYER_LENGTH)? {
            companion.state.summary = companion.masked(&summary);
        }
        companion.adopt_decisions(&options.get("decisions"))?;
        Ok(companion)
    }

    /// Counts what a request brought: turns end a cooldown, and messages make the summary stale.
    pub fn note_request(&mut self, new_human_messages: u32, new_messages: u32) {
        self.state.hints.note_turns(new_human_messages);
        self.state.objections.note_turns(new_human_messages);
        self.state.unsummarised.add(new_human_messages, new_messages);
    }

    /// The state for a snapshot. Calls in flight are not part of it.
    pub fn save(&self) -> Saved {
        self.state.clone()
    }

    /// Milliseconds that the host gives a model call or a layer function.
    pub fn timeout(&self) -> u32 {
        self.settings.timeout
    }

    /// Notes the secrets in `text`, and takes new ones out of all that was kept before.
    fn learn_secrets(&mut self, text: &str) {
        if self.secrets.learn(text) {
            let Saved { summary, themes, ledger, .. } = &mut self.state;
            for kept in themes.texts().chain(ledger.texts()).chain([summary]) {
                *kept = self.secrets.mask(kept);
            }
        }
    }

    fn masked(&mut self, text: &str) -> String {
        self.learn_secrets(text);
        self.secrets.mask(text)
    }
}
