//! Our own hints, as a summary would quote them. They are no evidence that a rule recurs.

use super::suggestion::Kind;
use super::suggestion_log::SuggestionLog;
use crate::text::matching::is_quoted;
use crate::text::{self, statements};

/// A short sentence of a hint, such as "Keep it?", may well be the person's own.
const LEAST_BYTES: usize = 16;
const MAX_HINTS: usize = 100;

/// The letters of each sentence that we said lately.
pub struct OwnWords(Vec<String>);

impl OwnWords {
    pub fn of(log: &SuggestionLog) -> Self {
        let hints = log.entries.iter().rev().filter(|entry| entry.kind != Kind::Proposal);
        let sentences = hints.take(MAX_HINTS).flat_map(|hint| statements(hint.model_words()));
        let letters = sentences.map(|sentence| text::letters(&sentence.text));
        Self(letters.filter(|letters| letters.len() >= LEAST_BYTES).collect())
    }

    pub fn are_in(&self, sentence: &str) -> bool {
        !self.0.is_empty() && {
            let letters = text::letters(sentence);
            self.0.iter().any(|own| letters.contains(own.as_str()))
        }
    }

    /// Whether `source` has `quote` only where it quotes us.
    pub fn are_only_source_of(&self, quote: &str, source: &str) -> bool {
        let sentences = statements(source).into_iter().map(|statement| statement.text);
        let (ours, others): (Vec<_>, Vec<_>) = sentences.partition(|text| self.are_in(text));
        !ours.is_empty() && !is_quoted(quote, &others.concat())
    }
}
