//! The person's answer to a suggestion: accept it, dismiss it, or take the dismissal back.

use serde::Deserialize;

use super::Companion;
use crate::error::{Code, Error, Result};
use crate::input::Text;
use crate::memory::conversation::LastAnswered;
use crate::memory::step_result::{Event, StepResult};
use crate::project::edit::{self, Change, Edit};
use crate::project::{self, DecisionsFile, Kind, MAX_RULE_LENGTH, Status, Suggestion};
use crate::text::{self, words_of};

/// The `options` argument of `accept`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcceptOptions {
    rule: Option<Text<MAX_RULE_LENGTH>>,
    /// Ignored here, because the JavaScript side passes the memory as a separate argument.
    #[serde(rename = "memory")]
    _memory: Option<serde::de::IgnoredAny>,
}

impl AcceptOptions {
    /// The person's own wording, if they gave one.
    fn own_rule(&self, suggestion: &Suggestion) -> Result<Option<&str>> {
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

pub(super) fn rule_must_be(expected: &str) -> Error {
    Code::InvalidInput.error(format!("options.rule must be {expected}"))
}

impl Companion<'_> {
    /// The change that [`accept`](Self::accept) would make to `memory`.
    pub fn preview(
        &mut self,
        id: &str,
        options: &AcceptOptions,
        memory: Option<&str>,
    ) -> Result<Change> {
        let edits = options.edits(self.log().get(id)?)?;
        if self.project.state().has_memory && memory.is_none() {
            let message = "options.memory must be given: this tap no longer has the text";
            return Err(Code::InvalidInput.error(message));
        }
        let edits = edits.ok_or_else(|| rule_must_be("given: the model call failed"))?;
        let memory = memory.unwrap_or_default();
        self.learn_secrets(memory);
        edit::apply(memory, &edits, &self.side.secrets)
    }

    /// Marks the suggestion as accepted, and returns the change to memory for the host to make.
    pub fn accept(
        &mut self,
        id: &str,
        options: &AcceptOptions,
        memory: Option<&str>,
    ) -> Result<(Change, Event)> {
        let change = self.preview(id, options, memory)?;
        let own_rule = options.own_rule(self.log().get(id)?)?;
        let own_rule = own_rule.map(|rule| self.masked(rule));
        let mut accepted = self.log().with_status(id, Status::Accepted)?;
        accepted.rule = own_rule.or(accepted.rule.take());
        self.project.apply(project::Change::Decided(accepted));
        Ok((change, Event::decision("accepted", id)))
    }

    /// Marks the suggestion as dismissed, so that it is not made again.
    pub fn dismiss(&mut self, id: &str) -> Result<StepResult> {
        self.project
            .apply(project::Change::Decided(self.log().with_status(id, Status::Dismissed)?));
        Ok(Event::decision("dismissed", id).into())
    }

    /// Makes a dismissed suggestion pending again. Any other suggestion is left as it is.
    pub fn undismiss(&mut self, id: &str) -> Result<StepResult> {
        if self.log().get(id)?.status != Status::Dismissed {
            return Ok(StepResult::default());
        }
        self.project.apply(project::Change::Decided(self.log().with_status(id, Status::Pending)?));
        // The same texts may now get another answer.
        self.side.conversation.last_answered = LastAnswered::default();
        Ok(Event::decision("undismissed", id).into())
    }

    /// Lets the decisions file overrule the state, since a merge or a person may have changed it.
    pub fn follow_decisions(&mut self, DecisionsFile(decisions): DecisionsFile) {
        let decisions = self.masked_decisions(decisions);
        if self.project.loaded_state().suggestions.overrule(decisions) {
            self.side.conversation.last_answered = LastAnswered::default();
        }
    }
}
