//! The steps that a host can take, in the order that they come: asking the model, taking its
//! answer, and taking the person's decision. This file has the state that they share.

mod answering;
mod asking;
mod deciding;

use serde::Serialize;

pub use self::answering::Answer;
pub use self::deciding::AcceptOptions;
use crate::fingerprint::Fingerprint;
use crate::memory::layers::{HostLayers, Layers};
use crate::memory::questions::prompt;
use crate::memory::side::Side;
use crate::project::recent::{Heard, quotable};
use crate::project::{Change, Project, Suggestion, SuggestionLog};

/// One tap's settings and conversation, joined to its own project or to a shared one.
pub struct Companion<'a> {
    pub(crate) side: &'a mut Side,
    pub(crate) project: &'a mut Project,
}

impl Companion<'_> {
    /// Moves the person's new messages and turns from the outbox into the project.
    pub fn hand_over(&mut self) {
        let Some(outbox) = &mut self.side.outbox else { return };
        let (turns, messages) =
            (std::mem::take(&mut outbox.turns), std::mem::take(&mut outbox.messages));
        if turns > 0 {
            self.project.apply(Change::Turns(turns));
        }
        for Heard { text, mut saying } in messages {
            let fits = !quotable(&text).is_empty();
            // The text is masked before its lines are joined, as a line break can mark a secret.
            let text = if fits { quotable(&self.masked_excerpt(&text)) } else { String::new() };
            saying.source = self.source();
            self.project.apply(Change::Message(Heard { text, saying }));
        }
    }

    /// Milliseconds that the host gives a model call or a layer function.
    pub fn timeout(&self) -> u32 {
        self.side.settings.timeout
    }

    /// The latest summary, and how far the conversation has moved on since.
    pub fn summary(&self) -> impl Serialize {
        self.side.conversation.summary_status()
    }

    /// The calls and their cost, for each purpose and in total.
    pub fn usage(&self) -> impl Serialize {
        self.side.conversation.usage.report(&self.side.settings.prices)
    }

    /// What was accepted or dismissed, oldest first.
    pub fn decisions(&self) -> Vec<&Suggestion> {
        self.log().decided().collect()
    }

    /// The hints that wait for a decision, oldest first.
    pub fn pending_hints(&self) -> Vec<&Suggestion> {
        self.log().pending_hints().collect()
    }

    /// The three layers as one block for a system prompt, or nothing if all are empty.
    pub fn background(&mut self, layers: &HostLayers) -> String {
        prompt::background(&self.masked_layers(layers))
    }

    pub(crate) fn log(&self) -> &SuggestionLog {
        &self.project.state().suggestions
    }

    pub(super) fn source(&self) -> Fingerprint {
        Fingerprint::of(self.side.outbox.as_ref().map_or("", |outbox| &outbox.key))
    }
}

/// Every text comes in through these methods, so that no secret is sent or kept.
impl Companion<'_> {
    /// Notes the secrets in `text`, and takes new ones out of all that was kept before.
    pub(super) fn learn_secrets(&mut self, text: &str) {
        let Side { secrets, conversation, .. } = &mut self.side;
        let are_new = secrets.learn(text);
        if are_new {
            conversation.summary = secrets.mask(&conversation.summary);
        }
        self.project.mask(secrets, are_new);
    }

    pub(crate) fn masked(&mut self, text: &str) -> String {
        self.learn_secrets(text);
        self.side.secrets.mask(text)
    }

    /// Masks the person's own words, in which any random-looking word is taken for a secret.
    pub(crate) fn masked_excerpt(&mut self, text: &str) -> String {
        self.learn_secrets(text);
        self.side.secrets.mask_excerpt(text)
    }

    pub(crate) fn masked_layers(&mut self, layers: &HostLayers) -> Layers {
        let HostLayers { foundation, memory, excerpts } = layers;
        let excerpts = excerpts.0.iter().flatten().map(|excerpt| &excerpt.0);
        for text in excerpts.clone().chain([&foundation.0, &memory.0]) {
            self.learn_secrets(text);
        }
        if !memory.0.trim().is_empty() && !self.project.state().has_memory {
            self.project.apply(Change::SawMemory);
        }
        let Side { secrets, conversation, .. } = &self.side;
        Layers {
            foundation: secrets.mask(&foundation.0),
            memory: secrets.mask(&memory.0),
            summary: conversation.summary.clone(),
            excerpts: excerpts.map(|excerpt| secrets.mask_excerpt(excerpt)).collect(),
        }
    }

    pub(crate) fn masked_decisions(&self, mut decisions: Vec<Suggestion>) -> Vec<Suggestion> {
        for text in decisions.iter_mut().flat_map(Suggestion::texts) {
            *text = self.side.secrets.mask(text);
        }
        decisions
    }
}
