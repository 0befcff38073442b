//! What accepting a suggestion writes to project memory.

use serde::Deserialize;

use crate::error::{Code, Error, Result};
use crate::input::Text;
use crate::project::edit::Edit;
use crate::project::{Kind, MAX_RULE_LENGTH, Suggestion};
use crate::text::{self, words_of};

/// The `options` argument of an accept.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcceptOptions {
    rule: Option<Text<MAX_RULE_LENGTH>>,
    /// The host passes it on as an argument of its own.
    #[serde(rename = "memory")]
    _memory: Option<serde::de::IgnoredAny>,
}

impl AcceptOptions {
    /// The person's own wording, if they gave one.
    pub(super) fn own_rule(&self, suggestion: &Suggestion) -> Result<Option<&str>> {
        match self.rule.as_ref().map(|Text(rule)| words_of(rule)) {
            Some(rule) if rule.is_empty() || rule.contains(text::is_line_end) => {
                Err(rule_must_be("one line that is not empty"))
            }
            Some(_) if suggestion.kind == Kind::Proposal => {
                Err(rule_must_be("left out to accept a proposal"))
            }
            rule => Ok(rule),
        }
    }

    /// The edits to make, or `None` while there is no rule to add.
    pub(super) fn edits(&self, suggestion: &Suggestion) -> Result<Option<Vec<Edit>>> {
        Ok(match self.own_rule(suggestion)?.or(suggestion.rule.as_deref()) {
            Some(rule) => Some(vec![Edit { old: None, new: Some(rule.into()) }]),
            None => (suggestion.kind == Kind::Proposal).then(|| suggestion.edits.clone()),
        })
    }
}

pub fn rule_must_be(expected: &str) -> Error {
    Code::InvalidInput.error(format!("options.rule must be {expected}"))
}
