//! The person's answer to a suggestion: accept it, dismiss it, or take the dismissal back.

use super::base::Companion;
use crate::error::{Code, Result};
use crate::memory::accept::{AcceptOptions, rule_must_be};
use crate::memory::conversation::LastAnswered;
use crate::memory::step_result::{Event, StepResult};
use crate::project::edit::{self, Change};
use crate::project::{self, DecisionsFile, Status};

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

    /// Records a yes, and gives the change for the host to make.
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

    /// Records a no.
    pub fn dismiss(&mut self, id: &str) -> Result<StepResult> {
        self.project
            .apply(project::Change::Decided(self.log().with_status(id, Status::Dismissed)?));
        Ok(Event::decision("dismissed", id).into())
    }

    /// Takes a no back. Any other suggestion is left as it is.
    pub fn undismiss(&mut self, id: &str) -> Result<StepResult> {
        if self.log().get(id)?.status != Status::Dismissed {
            return Ok(StepResult::default());
        }
        self.project.apply(project::Change::Decided(self.log().with_status(id, Status::Pending)?));
        // The same texts may now get another answer.
        self.side.conversation.last_answered = LastAnswered::default();
        Ok(Event::decision("undismissed", id).into())
    }

    /// Takes the project's file as the last word, since a merge or a person may have changed it.
    pub fn follow_decisions(&mut self, DecisionsFile(decisions): DecisionsFile) {
        let decisions = self.masked_decisions(decisions);
        if self.project.loaded_state().suggestions.overrule(decisions) {
            self.side.conversation.last_answered = LastAnswered::default();
        }
    }
}
