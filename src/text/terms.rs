//! What a sentence is about, as a weighted set of terms.

use super::lexicon::{Role, is_understood};
use super::negation;
use super::words::{Term, words};
use crate::fingerprint::Fingerprint;
use crate::text;

/// No rule is longer, and the bound keeps the work linear in the size of a layer.
const MAX_LENGTH: usize = 600;

/// The terms of one sentence.
pub struct Terms {
    /// In the order of their keys.
    pub(super) terms: Vec<Term>,
    /// The content words, in the order of the sentence.
    pub(super) content: Vec<Term>,
    /// Whether it is English or Japanese. In other languages any word might be a denial.
    pub(super) is_understood: bool,
    /// The sum of their weights.
    pub weight: u32,
    /// Whether it is worded like a rule.
    pub directive: bool,
}

impl Terms {
    pub fn of(sentence: &str) -> Self {
        let sentence = text::folded(text::head(sentence, MAX_LENGTH));
        let mut terms = words(&sentence);
        negation::mark(&mut terms);
        let content = terms.iter().copied().filter(Term::is_content).collect();
        let directive = terms
            .iter()
            .any(|word| word.denied || matches!(word.role, Role::Directive | Role::Obligation));
        terms.retain(|term| term.weight > 0);
        terms.sort_by_key(|term| term.key);
        // A term that comes twice is denied only if it is denied both times.
        terms.dedup_by(|again, first| {
            let same = again.key == first.key;
            first.denied &= !same || again.denied;
            same
        });
        let weight = terms.iter().map(|term| term.weight).sum();
        Self { weight, terms, directive, content, is_understood: is_understood(&sentence) }
    }

    /// The same terms, with a no to all of them.
    pub fn denied(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.denied = true);
        self
    }

    /// The keys of the terms that say what it is about.
    pub fn subjects(&self) -> impl Iterator<Item = Fingerprint> {
        self.terms.iter().filter(|term| term.is_content()).map(|term| term.key)
    }

    /// Our term with the same key as `other`.
    pub(super) fn find(&self, other: &Term) -> Option<&Term> {
        self.terms.get(self.terms.binary_search_by_key(&other.key, |term| term.key).ok()?)
    }
}
