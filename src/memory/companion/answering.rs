//! Reading the model's answer, and recording what it changes.

use super::Companion;
use super::deciding::rule_must_be;
use crate::error::{Code, Result};
use crate::memory::conversation::{Call, Question, Tally};
use crate::memory::layers::MAX_LAYER_LENGTH;
use crate::memory::questions::{hint, objection, revision, rule, summary};
use crate::memory::step_result::{Event, StepResult};
use crate::project::pace::Paced;
use crate::project::{Change, Kind, Suggestion};
use crate::text;
use crate::text::reply::{Reason, UNREADABLE};
use crate::value::{self, Value};

const NO_MODEL: Reason = "no-llm";
const FAILED: Reason = "llm-error";
const MAX_ERROR_LENGTH: usize = 300;

/// The names under which providers and frameworks report tokens.
const INPUT_TOKENS: &[&str] =
    &["inputTokens", "input_tokens", "prompt_tokens", "promptTokens", "promptTokenCount", "input"];
const OUTPUT_TOKENS: &[&str] = &[
    "outputTokens",
    "output_tokens",
    "completion_tokens",
    "completionTokens",
    "candidatesTokenCount",
    "output",
];

/// How a model call ended. A `foundation` or `memory` function that fails is reported alike.
pub enum Answer {
    /// The model returned.
    Reply {
        /// What the model wrote, or `None` if it returned no text.
        text: Option<String>,
        /// The tokens in the prompt, or 0 if the model did not report them.
        input_tokens: u32,
        /// The tokens in the reply, or 0 if the model did not report them.
        output_tokens: u32,
    },
    /// The function threw an error with this message.
    Threw(String),
    /// The function ran out of time.
    TimedOut,
    /// The host has no model for the purpose.
    NoModel,
}

impl Answer {
    /// Reads what a model returned: a string, or `{ text, usage }`.
    pub fn returned(reply: Value) -> Self {
        let tokens = |names| {
            let count = reply.get("usage").any(names);
            count.number().or_else(|| count.get("total").number()).unwrap_or_default() as u32
        };
        let text = if reply.is(value::Kind::Text) { reply } else { reply.get("text") };
        Self::Reply {
            // One more character is enough to tell that the reply is too long.
            text: text.head(MAX_LAYER_LENGTH + 2),
            input_tokens: tokens(INPUT_TOKENS),
            output_tokens: tokens(OUTPUT_TOKENS),
        }
    }
}

/// What came of a reply, or why nothing did.
type Checked<T> = std::result::Result<T, Reason>;

impl Companion<'_> {
    /// Ends the call that `ticket` stands for, however it went.
    pub fn answer(&mut self, ticket: u32, answer: Answer) -> Result<StepResult> {
        let Call { question, prompt_chars, .. } = self.side.conversation.calls.end(ticket)?;
        let purpose = question.purpose();
        let mut tally = Tally { calls: 1, prompt_chars, ..Tally::default() };
        if let Answer::Reply { input_tokens, output_tokens, .. } = answer {
            tally = Tally { input_tokens, output_tokens, ..tally };
        }
        let reply = match &answer {
            Answer::NoModel => return self.take_reply(question, Err(NO_MODEL)),
            Answer::Reply { text: Some(text), .. } if text::length(text) > MAX_LAYER_LENGTH => {
                Err(UNREADABLE)
            }
            Answer::Reply { text: Some(text), .. } => Ok(self.masked(text)),
            _ => Err(FAILED),
        };
        let failure = (reply == Err(FAILED)).then(|| self.failure(FAILED, &answer));
        tally.failures = failure.is_some().into();
        self.side.conversation.usage.add(purpose, tally);
        let result = self.take_reply(question, reply)?;
        Ok(failure.map_or(result, |event| Event { purpose: Some(purpose), ..event }.into()))
    }

    /// The event for a function of the host's that gave no text.
    pub fn failure(&mut self, kind: &'static str, answer: &Answer) -> Event {
        match answer {
            Answer::Threw(message) => {
                // The message is masked before it is cut, as half a secret is not recognised.
                let message = text::one_line(text::head(&self.masked(message), MAX_ERROR_LENGTH));
                Event { message: Some(message), ..Event::new(kind, "threw") }
            }
            Answer::Reply { .. } => Event::new(kind, "no-text"),
            Answer::TimedOut | Answer::NoModel => Event::new(kind, "timeout"),
        }
    }

    fn take_reply(&mut self, question: Question, reply: Checked<String>) -> Result<StepResult> {
        let project = self.project.state();
        let needs_model =
            |method| Code::InvalidOption.error(format!("llm must be given for {method}"));
        let (shown, held, checked) = match question {
            Question::Hint(layers) => {
                let hint = reply.and_then(|reply| hint::check(&reply, &layers, project));
                // A call about quotes alone must not make calls about summaries rarer.
                let has_summary = !layers.summary.is_empty();
                if self.note_answer(Kind::Hint, &hint, has_summary) && has_summary {
                    self.side.conversation.last_answered.hint = Some(layers.fingerprint(""));
                }
                ("hint", "hint-held", hint)
            }
            Question::Objection(layers, texts) => {
                let objection = reply.and_then(|reply| objection::check(&reply, &layers, project));
                // Nearly all that a person says is consistent, so silence is no reason to ask less.
                if self.note_answer(Kind::Objection, &objection, false) {
                    self.side.conversation.last_answered.objection = Some(texts);
                }
                ("objection", "objection-held", objection)
            }
            Question::Revision(_) if reply == Err(NO_MODEL) => {
                return Err(needs_model("proposeMemory"));
            }
            Question::Revision(layers) => {
                let check =
                    |reply: String| revision::check(&reply, &layers, project, &self.side.secrets);
                ("proposal", "proposal-held", reply.and_then(check))
            }
            Question::Summary(covered) => match reply.and_then(|reply| summary::check(&reply)) {
                Ok(summary) => {
                    self.side.conversation.since_summary.subtract(covered);
                    return Ok(StepResult::written(summary));
                }
                Err(NO_MODEL) => return Err(needs_model("refreshSummary")),
                Err(reason) => return Ok(StepResult::held("summary-held", reason)),
            },
            Question::Rule(id) => {
                match reply.and_then(|reply| rule::check(&reply)) {
                    Ok(rule) => {
                        let worded =
                            Suggestion { rule: Some(rule), ..self.log().get(&id)?.clone() };
                        let change =
                            if worded.is_decided() { Change::Decided } else { Change::Offered };
                        self.project.apply(change(worded));
                    }
                    // The failure's event must reach the host before `accept` throws.
                    Err(FAILED) => {}
                    Err(NO_MODEL) => return Err(rule_must_be("given: there is no llm to word it")),
                    Err(_) => {
                        return Err(rule_must_be("given: the model did not reply with one line"));
                    }
                }
                return Ok(StepResult::default());
            }
        };
        Ok(match checked {
            Ok(suggestion) => {
                let added = self.log().named(suggestion);
                self.project.apply(Change::Suggested(added.clone()));
                StepResult::showing(shown, added)
            }
            Err(reason) => StepResult::held(held, reason),
        })
    }

    /// The result that replaces the new hint `id`, if another process stored the same hint first.
    pub fn withdrawal(&mut self, id: &str) -> Option<StepResult> {
        self.project.take_withdrawal(id).then(|| StepResult::held("hint-held", "repeat"))
    }

    /// Makes calls rarer after one that failed or, if silence `counts`, that showed nothing.
    /// Returns whether the model answered at all.
    fn note_answer(&mut self, kind: Kind, checked: &Checked<Suggestion>, counts: bool) -> bool {
        match checked {
            Ok(_) | Err(NO_MODEL) => {}
            Err(FAILED) => self.project.apply(Change::Paced(kind, Paced::Failure)),
            Err(_) => self.project.apply(Change::Paced(kind, Paced::Silence { counts })),
        }
        !matches!(checked, Err(NO_MODEL | FAILED))
    }
}
