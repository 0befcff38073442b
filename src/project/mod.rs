//! What belongs to a project: what was said in it, the suggestions and decisions, and the pacing.

mod addition;
pub mod decisions;
pub mod edit;
mod own_words;
pub mod pace;
pub mod quotes;
pub mod suggestion;
pub mod suggestion_log;
pub mod themes;

pub use self::decisions::DecisionsFile;
pub use self::own_words::OwnWords;
pub use self::pace::Pace;
pub use self::quotes::Quote;
use self::quotes::Quotes;
pub use self::suggestion::{
    Conflict, Kind, Layer, MAX_ID_LENGTH, MAX_RULE_LENGTH, Status, Suggestion, with_disagreement,
};
pub use self::suggestion_log::SuggestionLog;
use self::themes::Themes;
use crate::memory::layers::Layers;

#[derive(Clone, Default, PartialEq)]
pub struct Project {
    /// Whether it was ever seen to have a memory, which an accept must then not start anew.
    pub has_memory: bool,
    pub themes: Themes,
    pub quotes: Quotes,
    pub suggestions: SuggestionLog,
    pub hint_pace: Pace,
    pub objection_pace: Pace,
}

impl Project {
    /// Counts what `layers` say that the same conversation's `previous` summary did not.
    pub fn count_themes(&mut self, previous: &str, layers: &Layers) {
        self.themes.observe(previous, layers, &OwnWords::of(&self.suggestions));
    }

    pub fn note_turns(&mut self, turns: u32) {
        self.hint_pace.note_turns(turns);
        self.objection_pace.note_turns(turns);
    }

    pub fn add_quote(&mut self, quote: Quote) {
        let is_new = self.quotes.add(quote);
        self.note_turns(is_new.into());
    }

    /// Makes the changes that led from `base` to `changed`. With no `base`, `changed` is an older
    /// copy or a conversation's own, and only its suggestions are worth having.
    pub fn take_changes(&mut self, changed: &Self, base: Option<&Self>) {
        self.has_memory |= changed.has_memory;
        let known = base.map(|base| base.suggestions.entries.as_slice()).unwrap_or_default();
        self.suggestions.take_changes(&changed.suggestions, known);
        let Some(base) = base else { return };
        self.themes.take_changes(&changed.themes, &base.themes);
        self.hint_pace.take_changes(changed.hint_pace, base.hint_pace);
        self.objection_pace.take_changes(changed.objection_pace, base.objection_pace);
        for quote in changed.quotes.list.iter().filter(|it| !base.quotes.list.contains(it)) {
            self.quotes.add(quote.clone());
        }
    }
}
