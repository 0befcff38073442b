//! Setting a companion up, looking at its state, and keeping secrets out of it.

use serde::Serialize;

use crate::error::{Code, Result};
use crate::input::Input;
use crate::memory::conversation::Progress;
use crate::memory::layers::{HostLayers, Layers, MAX_LAYER_LENGTH};
use crate::memory::questions::prompt;
use crate::memory::settings::Settings;
use crate::memory::sharing::Sharing;
use crate::memory::state::State;
use crate::project::{Suggestion, decisions};
use crate::text::secrets::Secrets;
use crate::value::Value;

/// The memory side of one tap.
pub struct Companion {
    pub(super) settings: Settings,
    pub(super) state: State,
    pub(super) secrets: Secrets,
    pub(super) sharing: Sharing,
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

    /// A companion that starts afresh, or from a `restored` state.
    pub fn new(options: Value, restored: Option<State>) -> Result<Self> {
        let state = restored.unwrap_or_default();
        if !state.is_within_limits() {
            return Err(Code::BadSnapshot.error("snapshot holds more hint state than a tap can"));
        }
        let mut this = Self {
            settings: Settings::read(options)?,
            state,
            secrets: Secrets::default(),
            sharing: Sharing::default(),
        };
        let summary = Input::option("summary", options.get("summary")).text(MAX_LAYER_LENGTH)?;
        if let Some(summary) = summary {
            this.state.conversation.summary = this.masked(&summary);
        }
        let decisions = this.masked_decisions(decisions::read(options)?);
        this.state.project.suggestions.merge(decisions);
        Ok(this)
    }

    /// Counts what a request brought: turns end a cooldown, and messages make the summary stale.
    pub fn note_request(&mut self, turns: u32, messages: u32) {
        if !self.listens() {
            self.state.project.note_turns(turns);
        }
        self.state.conversation.since_summary.add(Progress { turns, messages });
    }

    /// The state, for a snapshot.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Milliseconds that the host gives a model call or a layer function.
    pub fn timeout(&self) -> u32 {
        self.settings.timeout
    }

    /// The latest summary, and how far the conversation has moved on since.
    pub fn summary(&self) -> impl Serialize {
        self.state.conversation.summary_status()
    }

    /// The calls and their cost, for each purpose and in total.
    pub fn usage(&self) -> impl Serialize {
        self.state.conversation.usage.report(&self.settings.prices)
    }

    /// What was accepted or dismissed, oldest first.
    pub fn decisions(&self) -> Vec<&Suggestion> {
        self.state.project.suggestions.decided().collect()
    }

    /// The hints that wait for a decision, oldest first.
    pub fn pending_hints(&self) -> Vec<&Suggestion> {
        self.state.project.suggestions.pending_hints().collect()
    }

    /// The three layers as one block for a system prompt, or nothing if all are empty.
    pub fn background(&mut self, layers: &HostLayers) -> String {
        prompt::background(&self.masked_layers(layers))
    }
}

/// Every text comes in through these, so that no secret is sent or kept.
impl Companion {
    /// Notes the secrets in `text`, and takes new ones out of all that was kept before.
    pub(super) fn learn_secrets(&mut self, text: &str) {
        if self.secrets.learn(text) {
            self.state.mask(&self.secrets);
        }
    }

    pub(crate) fn masked(&mut self, text: &str) -> String {
        self.learn_secrets(text);
        self.secrets.mask(text)
    }

    pub(super) fn masked_layers(
        &mut self,
        HostLayers { foundation, memory, excerpts }: &HostLayers,
    ) -> Layers {
        let excerpts = excerpts.0.iter().flatten().map(|excerpt| &excerpt.0);
        for text in excerpts.clone().chain([&foundation.0, &memory.0]) {
            self.learn_secrets(text);
        }
        self.state.project.has_memory |= !memory.0.trim().is_empty();
        Layers {
            foundation: self.secrets.mask(&foundation.0),
            memory: self.secrets.mask(&memory.0),
            summary: self.state.conversation.summary.clone(),
            excerpts: excerpts.map(|excerpt| self.secrets.mask(excerpt)).collect(),
        }
    }

    pub(super) fn masked_decisions(&self, mut decisions: Vec<Suggestion>) -> Vec<Suggestion> {
        for text in decisions.iter_mut().flat_map(Suggestion::texts) {
            *text = self.secrets.mask(text);
        }
        decisions
    }
}
