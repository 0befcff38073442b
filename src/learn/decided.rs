//! Knowing a rule again that the person has saved or declined, in whatever words.

use super::candidate::{Candidate, sentence_about};
use super::notes::Notes;
use crate::project::{Kind, Status, Suggestion, SuggestionLog};
use crate::text::{self, Relation, Terms};

/// One decision, ready to be compared with many rules.
pub struct Decision<'a> {
    suggestion: &'a Suggestion,
    terms: Terms,
    /// The passages that showed its rule.
    passages: Vec<usize>,
    /// Whether it is about one of the findings in the notes.
    is_about_finding: bool,
}

impl<'a> Decision<'a> {
    pub fn all(notes: &Notes, log: &'a SuggestionLog) -> Vec<Self> {
        let sentences: Vec<_> = notes.findings.iter().map(|it| sentence_about(&it.rule)).collect();
        let decision = |suggestion: &'a Suggestion| {
            let place = sentences.iter().position(|sentence| *sentence == suggestion.content);
            let finding = place.and_then(|place| notes.findings.get(place));
            let evidence = suggestion.evidence.as_deref().filter(|words| !words.is_empty());
            let holds = |passage: &usize| {
                evidence.is_some_and(|words| text::one_line(notes.text(*passage)) == words)
            };
            let quoted = || (0..notes.passages.len()).filter(holds).collect();
            Self {
                suggestion,
                terms: Terms::of(suggestion.rule.as_deref().unwrap_or(suggestion.model_words())),
                passages: finding.map_or_else(quoted, |finding| finding.passages.clone()),
                is_about_finding: finding.is_some(),
            }
        };
        log.already_made(Kind::Hint).filter(|it| it.is_decided()).map(decision).collect()
    }

    /// How many of the first sayings it answers: all for a no, and those before it for a yes.
    pub fn sayings_settled(&self, notes: &Notes) -> usize {
        let saved = notes.saved.iter().find(|(id, _)| *id == self.suggestion.id);
        let saved = saved.filter(|_| self.suggestion.status == Status::Accepted);
        saved.map_or(usize::MAX, |(_, known)| *known)
    }

    pub fn is_about(&self, Candidate { finding, judged, .. }: &Candidate, terms: &Terms) -> bool {
        let is_same = terms.compare(&self.terms).is_some_and(|it| it.relation == Relation::Same);
        // Two findings are two rules, even if one message shows both.
        let are_apart = *judged && self.is_about_finding;
        let shared = finding.passages.iter().filter(|it| self.passages.contains(it)).count();
        let has_same_evidence = shared > 0
            && (2 * shared >= finding.passages.len() || terms.shared_with(&self.terms) > 0);
        is_same
            || self.suggestion.content == sentence_about(&finding.rule)
            || has_same_evidence && !are_apart
    }
}
