//! All that a companion remembers.

use super::conversation::Conversation;
use super::layers::{Layers, MAX_LAYER_LENGTH};
use crate::project::Project;
use crate::project::quotes::MAX_QUOTES;
use crate::text;
use crate::text::secrets::Secrets;

/// Is shown the layers, and the statement being checked, before their fingerprints are compared.
pub type Upgrade = fn(&mut State, &Layers, &str);

/// What a snapshot is made from. It holds no secret.
#[derive(Default)]
pub struct State {
    pub(crate) project: Project,
    pub(crate) conversation: Conversation,
    /// Set by a snapshot's reader, which can finish its migration only when it sees those texts.
    pub(crate) upgrade: Option<Upgrade>,
}

impl State {
    pub(super) fn is_within_limits(&self) -> bool {
        text::length(&self.conversation.summary) <= 2 * MAX_LAYER_LENGTH
            && self.project.themes.is_within_limits()
            && self.project.quotes.list.len() <= MAX_QUOTES
            && self.project.suggestions.is_within_limits()
    }

    /// Takes `secrets` out of every text that is kept.
    pub(super) fn mask(&mut self, secrets: &Secrets) {
        let Project { themes, quotes, suggestions, .. } = &mut self.project;
        let summary = &mut self.conversation.summary;
        for text in themes.texts().chain(quotes.texts()).chain(suggestions.texts()).chain([summary])
        {
            *text = secrets.mask(text);
        }
    }

    pub(super) fn finish_upgrade(&mut self, layers: &Layers, statement: &str) {
        if let Some(upgrade) = self.upgrade {
            upgrade(self, layers, statement);
        }
    }

    /// Takes the summary of `layers` as the latest, and counts the themes that it brings up.
    pub(super) fn take_summary(&mut self, layers: &Layers, count_themes: bool) {
        self.finish_upgrade(layers, "");
        let previous = std::mem::replace(&mut self.conversation.summary, layers.summary.clone());
        let changed = !previous.split_whitespace().eq(layers.summary.split_whitespace());
        if changed {
            self.project.hint_pace.note_change();
        }
        if count_themes && (changed || !layers.excerpts.is_empty()) {
            self.project.count_themes(&previous, layers);
        }
    }
}
