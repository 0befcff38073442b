//! One thing that was put to the person.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::project::edit::Edit;
use crate::text::matching::Claim;
use crate::text::{self, Relation};

/// The most characters in an id.
pub const MAX_ID_LENGTH: usize = 256;

/// What stands before and after a line that a hint reverses, in English and in Japanese.
const DISAGREEMENT: [(&str, &str); 2] = [
    (" This seems to disagree with an existing line: “", "”"),
    (" なお、既存の「", "」とは食い違うようです。"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Hint,
    Objection,
    Proposal,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Pending,
    Accepted,
    Dismissed,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Foundation,
    Memory,
    Summary,
}

/// What made a suggestion.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// The model of a live conversation.
    #[default]
    Live,
    /// The model of `learn`.
    Learnt,
    /// `learn` with no model: the rule is one of the person's own sentences.
    Unjudged,
}

/// A line that something seems to disagree with.
#[derive(Clone, Serialize)]
pub struct Conflict {
    pub layer: Layer,
    pub line: String,
}

/// A hint, an objection or a proposal. Hosts see it as a `HintRecord`.
#[derive(Clone, Default, Serialize)]
pub struct Suggestion {
    /// Names it in `accept` and `dismiss`.
    pub id: String,
    pub(crate) kind: Kind,
    pub(crate) status: Status,
    /// What the person reads.
    pub content: String,
    /// The line for memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The quote that was found in the summary or among the person's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) conflict: Option<Conflict>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) edits: Vec<Edit>,
    /// Its dismissal was undone, so its theme may be raised again.
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) reopened: bool,
    #[serde(skip)]
    pub(crate) origin: Origin,
    /// When it was decided, as ISO 8601, if the host has recorded that.
    #[serde(skip)]
    pub(crate) date: Option<String>,
}

impl Suggestion {
    pub(crate) fn is_decided(&self) -> bool {
        self.status != Status::Pending
    }

    pub(crate) fn set_status(&mut self, status: Status) {
        self.status = status;
        self.reopened = status == Status::Pending;
    }

    pub(crate) fn is_judged(&self) -> bool {
        self.origin != Origin::Unjudged
    }

    /// The rule, or the model's sentence if the suggestion has no rule.
    pub(crate) fn words(&self) -> &str {
        self.rule.as_deref().unwrap_or(self.model_words())
    }

    /// Whether `claim` only rewords this suggestion. An unjudged sentence may hold several rules,
    /// so a claim that matches only a part of one is not the same.
    pub(crate) fn says(&self, claim: &Claim) -> bool {
        if !self.is_judged() {
            return claim.is_same_as(self.words());
        }
        let by_rule = self.rule.as_deref().and_then(|rule| claim.compare(rule));
        // A sentence that only quotes the rule adds nothing to it.
        let adds = |it: &&str| {
            self.rule.is_none() || self.origin == Origin::Live && !it.contains(self.words())
        };
        let likeness = by_rule.or_else(|| claim.compare(Some(self.model_words()).filter(adds)?));
        likeness.is_some_and(|likeness| likeness.relation == Relation::Same)
    }

    /// The content without what [`with_disagreement`] added.
    pub(crate) fn model_words(&self) -> &str {
        let split = DISAGREEMENT.iter().find_map(|(before, _)| self.content.split_once(before));
        split.map_or(&self.content, |(words, _)| words)
    }

    pub(crate) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let line = self.conflict.as_mut().map(|conflict| &mut conflict.line);
        let edits = self.edits.iter_mut().flat_map(|edit| [edit.old.as_mut(), edit.new.as_mut()]);
        let own = [Some(&mut self.content), self.rule.as_mut(), self.evidence.as_mut(), line];
        own.into_iter().chain(edits).flatten()
    }
}

/// The sentence with a gentle word on the line that it reverses.
pub fn with_disagreement(sentence: &str, line: &str) -> String {
    let [english, japanese] = DISAGREEMENT;
    let ((before, after), stop) =
        if text::is_japanese(sentence) { (japanese, "。") } else { (english, ".") };
    let stop = if sentence.ends_with(char::is_alphanumeric) { stop } else { "" };
    [sentence, stop, before, line, after].concat()
}

/// What the person reads about a rule that `learn` found. The rule is known again by it, even once
/// they have reworded it.
pub fn sentence_about(rule: &str) -> String {
    let opening = if text::is_japanese(rule) {
        "繰り返し出ています："
    } else {
        "This keeps coming up: "
    };
    [opening, rule].concat()
}
