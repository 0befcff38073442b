//! The texts that a question is about: the foundation, the project memory and the summary.

use serde::Deserialize;

use crate::fingerprint::Fingerprint;
use crate::input::List;
use crate::input::Text;

/// The most characters in a foundation, a memory, a summary or a statement to check.
pub const MAX_LAYER_LENGTH: usize = 1_000_000;

/// The `layers` argument: what the host holds, and passes to one step.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HostLayers {
    pub(super) foundation: Text<MAX_LAYER_LENGTH>,
    pub(super) memory: Text<MAX_LAYER_LENGTH>,
    pub(super) excerpts: List<Option<Text<10_000>>, 100>,
}

/// Everything that a reply is checked against, whole and masked.
pub struct Layers {
    pub foundation: String,
    pub memory: String,
    pub summary: String,
    /// Things that the person said, word for word.
    pub excerpts: Vec<String>,
}

impl Layers {
    pub fn are_blank(&self) -> bool {
        [&self.foundation, &self.memory, &self.summary].iter().all(|text| text.trim().is_empty())
    }

    pub fn texts(&self) -> impl Iterator<Item = &String> {
        [&self.foundation, &self.memory, &self.summary].into_iter().chain(&self.excerpts)
    }

    /// Changes with the words of any layer or of `statement`, but not with their spacing.
    pub fn fingerprint(&self, statement: &str) -> Fingerprint {
        let words = |text: &str| text.split_whitespace().fold(Fingerprint(0), Fingerprint::and);
        self.texts().map(|text| words(text)).fold(words(statement), Fingerprint::join)
    }
}
