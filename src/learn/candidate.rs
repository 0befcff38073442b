//! A rule that could be put to the person.

use super::notes::{Finding, Saying};
use crate::text;

pub struct Candidate<'a> {
    pub finding: Finding,
    /// Whether a model named it. If not, its rule is one of the person's sentences.
    pub judged: bool,
    /// One for each conversation, the best to quote first.
    pub sayings: Vec<&'a Saying>,
}

/// What the person reads about `rule`. A suggestion is known again by it, even once its rule has
/// been edited.
pub fn sentence_about(rule: &str) -> String {
    let opening = if text::is_japanese(rule) {
        "繰り返し出ています："
    } else {
        "This keeps coming up: "
    };
    [opening, rule].concat()
}
