//! The foundation and the project memory, as the host lends them for one call.

use super::Companion;
use super::prompt::{self, Section};
use crate::digest::{self, Digest};
use crate::error::Result;
use crate::fields::Field;

/// The most characters in a foundation, a memory, a summary or a statement to check.
pub const MAX_LAYER_LENGTH: usize = 1_000_000;
const MAX_EXCERPTS: usize = 100;
const MAX_EXCERPT_LENGTH: usize = 10_000;

const BACKGROUND: &str = "Background for this conversation. Foundation holds principles beyond \
this project, Project Memory its long-lived rules, and Session Summary recent work.";

/// Everything that a reply is checked against, whole and masked.
pub struct Layers {
    pub foundation: String,
    pub memory: String,
    pub summary: String,
    pub excerpts: Vec<String>,
}

impl Layers {
    pub fn sections(&self) -> Vec<Section<'_>> {
        vec![
            (prompt::FOUNDATION, &self.foundation),
            (prompt::MEMORY, &self.memory),
            (prompt::SUMMARY, &self.summary),
        ]
    }

    /// Tells whether anything changed, other than the way lines end.
    pub fn digest(&self) -> Digest {
        let texts = [&self.foundation, &self.memory, &self.summary].into_iter();
        texts.chain(&self.excerpts).map(|text| words_digest(text)).fold(0, digest::mix)
    }
}

/// A digest that spacing makes no difference to.
pub fn words_digest(text: &str) -> Digest {
    text.split_whitespace().map(digest::whole).fold(0, digest::mix)
}

impl Companion {
    /// Reads `{ foundation, memory, excerpts }`. The secrets of `also`, which is to go in the same
    /// prompt, are masked in them too.
    pub(super) fn read_layers(&mut self, layers: &Field, also: &str) -> Result<Layers> {
        layers.only(&["foundation", "memory", "excerpts"])?;
        let foundation = layers.get("foundation").text(MAX_LAYER_LENGTH)?.unwrap_or_default();
        let memory = layers.get("memory").text(MAX_LAYER_LENGTH)?.unwrap_or_default();
        let list = layers.get("excerpts");
        let mut excerpts = Vec::new();
        if list.value.exists() {
            for excerpt in list.value.items(list.list(MAX_EXCERPTS, "excerpts")?) {
                excerpts.extend(list.child("item", excerpt).text(MAX_EXCERPT_LENGTH)?);
            }
        }
        for text in excerpts.iter().map(String::as_str).chain([also, &foundation, &memory]) {
            self.learn_secrets(text);
        }
        self.state.has_memory |= !memory.trim().is_empty();
        Ok(Layers {
            foundation: self.secrets.mask(&foundation),
            memory: self.secrets.mask(&memory),
            summary: self.state.summary.clone(),
            excerpts: excerpts.iter().map(|excerpt| self.secrets.mask(excerpt)).collect(),
        })
    }

    /// The three layers as one block for a system prompt, or nothing if all are empty.
    pub fn background(&mut self, layers: &Field) -> Result<String> {
        let layers = self.read_layers(layers, "")?;
        let sections = layers.sections();
        if sections.iter().all(|(_, body)| body.trim().is_empty()) {
            return Ok(String::new());
        }
        // No budget: the agent would break a rule that was cut.
        Ok(format!("{BACKGROUND}\n\n{}", prompt::document(&sections, usize::MAX).text))
    }
}
