//! What learning from past conversations needs of a project.

use super::base::Companion;
use crate::memory::layers::{HostLayers, Layers};
use crate::project::SuggestionLog;

impl Companion {
    /// The masked layers, and the suggestions to compare with and add to.
    pub(crate) fn for_learning(&mut self, layers: &HostLayers) -> (Layers, &mut SuggestionLog) {
        (self.masked_layers(layers), &mut self.state.project.suggestions)
    }
}
