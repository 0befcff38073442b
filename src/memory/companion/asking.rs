//! The steps that may ask the model, and their reasons not to.

use super::Companion;
use super::deciding::{AcceptOptions, rule_must_be};
use crate::error::Result;
use crate::memory::conversation::{Progress, Question};
use crate::memory::layers::{HostLayers, Layers};
use crate::memory::questions::prompt::Prompt;
use crate::memory::questions::{hint, objection, revision, rule, summary};
use crate::memory::step_result::StepResult;
use crate::project::pace::Paced;
use crate::project::{Change, Kind, OwnWords, State, recent};
use crate::text;
use crate::text::reply::Reason;
use crate::value::Value;

impl Companion<'_> {
    /// Takes in the host's new summary and, unless there is a reason to keep quiet, asks about it.
    pub fn on_summary_refreshed(&mut self, summary: &str, layers: &HostLayers) -> StepResult {
        if !summary.trim().is_empty() {
            self.side.conversation.since_summary = Progress::default();
        }
        self.on_summary_written(summary, layers)
    }

    /// Takes in a summary from [`refresh_summary`](Self::refresh_summary), and may ask about it.
    /// The messages that arrived while it was being written still count as not summarised.
    pub fn on_summary_written(&mut self, summary: &str, layers: &HostLayers) -> StepResult {
        self.learn_secrets(summary);
        let mut layers = self.masked_layers(layers);
        if summary.trim().is_empty() {
            return StepResult::held("hint-held", "no-summary");
        }
        layers.summary = self.side.secrets.mask(summary);
        self.take_summary(&layers);

        let conversation = &self.side.conversation;
        let reason = if !self.side.settings.hints {
            Some("off")
        } else if conversation.calls.any(|open| matches!(open, Question::Hint(_))) {
            Some("busy")
        } else if conversation.last_answered.hint == Some(layers.fingerprint("")) {
            Some("unchanged")
        } else {
            self.reason_to_wait(Kind::Hint)
        };
        reason.map_or_else(|| self.ask_for_hint(layers), |it| StepResult::held("hint-held", it))
    }

    /// Asks about the last summary now, whatever the cooldown.
    pub fn refresh_hint(&mut self, layers: &HostLayers) -> Result<StepResult> {
        let calls = &self.side.conversation.calls;
        calls.refuse_if_any("refreshHint", |open| matches!(open, Question::Hint(_)))?;
        let layers = self.masked_layers(layers);
        Ok(if !self.side.settings.hints {
            StepResult::held("hint-held", "off")
        } else if layers.summary.trim().is_empty() {
            StepResult::held("hint-held", "no-summary")
        } else {
            self.ask_for_hint(layers)
        })
    }

    /// Whether the person has said enough that is new for [`review_quotes`](Self::review_quotes).
    pub fn is_review_due(&self) -> bool {
        let State { evidence, hint_pace, .. } = self.project.state();
        self.side.settings.keeps_quotes
            && !hint_pace.is_cooling_down(self.side.settings.cooldown)
            && evidence.is_review_due()
    }

    /// Asks about the project's quotes alone, for the conversations that never have a summary.
    pub fn review_quotes(&mut self, layers: &HostLayers) -> StepResult {
        let layers = Layers { summary: String::new(), ..self.masked_layers(layers) };
        let calls = &self.side.conversation.calls;
        let reason = if calls.any(|open| matches!(open, Question::Hint(_))) {
            Some("busy")
        } else if !self.is_review_due() {
            Some("unchanged")
        } else {
            self.reason_to_wait(Kind::Hint)
        };
        reason.map_or_else(|| self.ask_for_hint(layers), |it| StepResult::held("hint-held", it))
    }

    /// Asks whether `statement` contradicts a layer, unless there is a reason to keep quiet.
    pub fn check_consistency(&mut self, statement: &str, layers: &HostLayers) -> StepResult {
        self.learn_secrets(statement);
        let layers = self.masked_layers(layers);
        let statement = self.side.secrets.mask(statement);
        self.finish_upgrade(&layers, &statement);
        let texts = layers.fingerprint(&statement);

        let conversation = &self.side.conversation;
        let reason = if statement.trim().is_empty() || layers.are_blank() {
            Some("nothing-to-compare")
        } else if conversation.calls.any(|open| matches!(open, Question::Objection(..))) {
            Some("busy")
        } else {
            self.project.apply(Change::Paced(Kind::Objection, Paced::ChangedInput));
            let unchanged =
                (conversation.last_answered.objection == Some(texts)).then_some("unchanged");
            unchanged.or_else(|| self.reason_to_wait(Kind::Objection))
        };
        if let Some(reason) = reason {
            return StepResult::held("objection-held", reason);
        }
        let prompt =
            objection::prompt(&self.side.settings, &layers, self.project.state(), &statement);
        self.ask(prompt, Question::Objection(layers, texts))
    }

    /// Asks for the old summary and the latest of `messages` as a new summary. What comes back
    /// goes to [`on_summary_written`](Self::on_summary_written).
    pub fn refresh_summary(&mut self, messages: Value, layers: &HostLayers) -> Result<StepResult> {
        let calls = &self.side.conversation.calls;
        calls.refuse_if_any("refreshSummary", |open| matches!(open, Question::Summary(_)))?;
        let recent = summary::recent_messages(messages, self.side.settings.prompt_budget);
        recent.iter().for_each(|(_, words)| self.learn_secrets(words));
        let layers = self.masked_layers(layers);
        if recent.is_empty() {
            return Ok(StepResult::held("summary-held", "no-messages"));
        }
        let prompt = summary::prompt(&self.side.settings, &layers, &recent, &self.side.secrets);
        Ok(self.ask(prompt, Question::Summary(self.side.conversation.since_summary)))
    }

    /// Asks for a few edits to project memory.
    pub fn propose_memory(&mut self, layers: &HostLayers) -> Result<StepResult> {
        let calls = &self.side.conversation.calls;
        calls.refuse_if_any("proposeMemory", |open| matches!(open, Question::Revision(_)))?;
        let layers = self.masked_layers(layers);
        let prompt = revision::prompt(&self.side.settings, &layers, self.project.state());
        Ok(self.ask(prompt, Question::Revision(layers)))
    }

    /// Checks the arguments of `accept`, and asks the model for the rule if none is at hand.
    pub fn word_rule(
        &mut self,
        id: &str,
        options: &AcceptOptions,
        layers: &HostLayers,
    ) -> Result<StepResult> {
        let suggestion = self.log().get(id)?.clone();
        if options.edits(&suggestion)?.is_some() {
            return Ok(StepResult::default());
        }
        if suggestion.kind == Kind::Objection {
            return Err(rule_must_be("given to accept an objection"));
        }
        let calls = &self.side.conversation.calls;
        calls.refuse_if_any("accept", |open| matches!(open, Question::Rule(its) if its == id))?;
        let layers = self.masked_layers(layers);
        let hint = self.side.secrets.mask(suggestion.model_words());
        Ok(self.ask(rule::prompt(&self.side.settings, &layers, &hint), Question::Rule(id.into())))
    }

    /// Takes the summary of `layers` as the latest, and counts the themes that it brings up.
    fn take_summary(&mut self, layers: &Layers) {
        self.finish_upgrade(layers, "");
        let previous =
            std::mem::replace(&mut self.side.conversation.summary, layers.summary.clone());
        let changed = !previous.split_whitespace().eq(layers.summary.split_whitespace());
        if changed {
            self.project.apply(Change::Paced(Kind::Hint, Paced::ChangedInput));
        }
        if self.side.settings.hints && (changed || !layers.excerpts.is_empty()) {
            let mut sentences = recent::new_sentences(&previous, layers, &OwnWords::of(self.log()));
            let known = &self.project.state().evidence.sayings;
            sentences.retain(|new| known.iter().all(|old| old.message != new.saying.message));
            for heard in &mut sentences {
                heard.text = self.side.secrets.mask_excerpt(&heard.text);
                heard.saying.source = self.source();
            }
            self.project.apply(Change::Sentences(sentences));
        }
    }

    fn finish_upgrade(&mut self, layers: &Layers, statement: &str) {
        let conversation = &mut self.side.conversation;
        if let Some(upgrade) = conversation.upgrade {
            upgrade(
                &mut conversation.last_answered,
                self.project.loaded_state(),
                layers,
                statement,
            );
        }
    }

    /// Why the model is not to be asked yet, if there is a reason. Each call shortens a backoff.
    fn reason_to_wait(&mut self, kind: Kind) -> Option<Reason> {
        let State { hint_pace, objection_pace, .. } = self.project.state();
        let pace = if kind == Kind::Hint { hint_pace } else { objection_pace };
        if pace.is_cooling_down(self.side.settings.cooldown) {
            return Some("cooldown");
        }
        (pace.chances_to_skip > 0).then(|| {
            self.project.apply(Change::Paced(kind, Paced::Skip));
            "backoff"
        })
    }

    fn ask_for_hint(&mut self, layers: Layers) -> StepResult {
        self.finish_upgrade(&layers, "");
        let prompt = hint::prompt(&self.side.settings, &layers, self.project.state());
        if self.side.settings.keeps_quotes {
            // The quotes are marked before the call, so that no other tap pays for it as well.
            self.project.apply(Change::QuotesJudged);
        }
        self.ask(prompt, Question::Hint(layers))
    }

    fn ask(&mut self, prompt: Prompt, question: Question) -> StepResult {
        let purpose = question.purpose();
        let chars = text::length(&prompt.system) + text::length(&prompt.user.text);
        StepResult::asking(
            self.side.conversation.calls.start(question, chars as u32),
            purpose,
            prompt,
        )
    }
}
