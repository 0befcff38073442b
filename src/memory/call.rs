//! Model calls in flight: sending a question out, and routing its answer.

use super::Companion;
use super::instructions::Question;
use super::language::text;
use super::layers::{Layers, MAX_LAYER_LENGTH};
use super::outcome::{Ask, Event, Outcome};
use super::prompt::{self, Section};
use super::reply::{Refusal, UNREADABLE};
use super::summary::Progress;
use super::usage::{Purpose, Tally};
use crate::digest::Digest;
use crate::error::{Code, Error, Result};
use crate::value::{Kind, Value};

const MAX_ERROR_LENGTH: usize = 300;

/// How a call ended.
#[derive(Clone, Copy)]
pub enum Answer<'a> {
    /// What the model returned: a string, or `{ text, usage }`.
    Reply(Value<'a>),
    /// The message of what it threw.
    Threw(Value<'a>),
    /// It ran out of time.
    TimedOut,
    /// The host has no model for the purpose.
    NoModel,
}

/// The masked text of a reply, or why there is none.
pub type Reply<'a> = std::result::Result<&'a str, Refusal>;
pub const NO_MODEL: Refusal = "no-llm";
pub const FAILED: Refusal = "llm-error";

/// A question, with what its answer will be checked against.
pub enum Job {
    Hint(Layers),
    Objection(Layers, Digest),
    Summary(Progress),
    Rule(String),
    Revision(Layers),
}

impl Job {
    fn question(&self) -> (Question, Purpose) {
        match self {
            Self::Hint(_) => (Question::Hint, Purpose::Hint),
            Self::Objection(..) => (Question::Objection, Purpose::Consistency),
            Self::Summary(_) => (Question::Summary, Purpose::Summary),
            Self::Rule(_) => (Question::Rule, Purpose::Memory),
            Self::Revision(_) => (Question::Revision, Purpose::Memory),
        }
    }
}

struct Call {
    ticket: u32,
    job: Job,
    prompt_chars: usize,
}

#[derive(Default)]
pub struct Calls {
    issued: u32,
    open: Vec<Call>,
}

impl Calls {
    pub fn is_asking(&self, question: Question) -> bool {
        self.open.iter().any(|call| call.job.question().0 == question)
    }

    pub fn is_wording(&self, id: &str) -> bool {
        self.open.iter().any(|call| matches!(&call.job, Job::Rule(wording) if wording == id))
    }
}

/// A prompt that fits the budget.
pub struct Prompt {
    system: String,
    pub document: prompt::Document,
}

/// The refusal of a method whose last call has not ended.
pub fn busy(method: &str) -> Error {
    Code::Busy.error(format!("{method} is still waiting for the model"))
}

/// The refusal of a method that the person asked for and that cannot work without a model.
pub fn needs_model(method: &str) -> Error {
    Code::InvalidOption.error(format!("llm must be given for {method}"))
}

impl Companion {
    /// The prompt for `question`, to be answered in the language of `source`.
    pub(super) fn prompt(&self, question: Question, sections: &[Section], source: &str) -> Prompt {
        let system = question.instructions(self.settings.language_for(source));
        let room = self.settings.prompt_budget.saturating_sub(text::length(&system));
        Prompt { document: prompt::document(sections, room), system }
    }

    pub(super) fn ask(&mut self, Prompt { system, document }: Prompt, job: Job) -> Outcome {
        let purpose = job.question().1.name();
        let cut = |(heading, chars)| Event {
            chars: Some(chars),
            purpose: Some(purpose),
            ..Event::new("prompt-cut", heading)
        };
        let ticket = self.calls.issued.wrapping_add(1);
        let prompt_chars = text::length(&system) + text::length(&document.text);
        self.calls.issued = ticket;
        self.calls.open.push(Call { ticket, job, prompt_chars });
        Outcome {
            events: document.cuts.into_iter().map(cut).collect(),
            ask: Some(Ask { ticket, purpose, system, user: document.text }),
            ..Outcome::default()
        }
    }

    /// Ends the call that `ticket` stands for, however it went.
    pub fn answer(&mut self, ticket: u32, answer: Answer) -> Result<Outcome> {
        let place = self.calls.open.iter().position(|call| call.ticket == ticket);
        let place = place.ok_or_else(|| Code::InvalidInput.error("ticket names no open call"))?;
        let Call { job, prompt_chars, .. } = self.calls.open.remove(place);
        let purpose = job.question().1;

        let mut tally = Tally::default();
        let mut failure = None;
        let reply = match answer {
            Answer::NoModel => Err(NO_MODEL),
            Answer::Reply(reply) => {
                tally = Tally::of_tokens(reply.get("usage"));
                let text = if reply.is(Kind::Text) { reply } else { reply.get("text") };
                match text.kind() {
                    Kind::Text if text.len() > MAX_LAYER_LENGTH => Err(UNREADABLE),
                    Kind::Text => Ok(self.masked(&text.head(MAX_LAYER_LENGTH).unwrap_or_default())),
                    _ => {
                        failure = Some(Event::new(FAILED, "no-text"));
                        Err(FAILED)
                    }
                }
            }
            Answer::Threw(_) | Answer::TimedOut => {
                failure = Some(self.failure(FAILED, answer));
                Err(FAILED)
            }
        };
        if !matches!(answer, Answer::NoModel) {
            let (failures, prompt_chars) = (failure.is_some().into(), prompt_chars as u32);
            self.state.usage.add(purpose, Tally { calls: 1, failures, prompt_chars, ..tally });
        }

        let reply = reply.as_deref().map_err(|refusal| *refusal);
        let mut outcome = match job {
            Job::Hint(layers) => self.finish_hint(&layers, reply),
            Job::Objection(layers, input) => self.finish_objection(&layers, input, reply),
            Job::Summary(covered) => self.finish_summary(covered, reply)?,
            Job::Rule(id) => self.finish_rule(&id, reply)?,
            Job::Revision(layers) => self.finish_revision(&layers, reply)?,
        };
        if let Some(failure) = failure {
            outcome.events = vec![Event { purpose: Some(purpose.name()), ..failure }];
        }
        Ok(outcome)
    }

    /// The event for a function of the host's that threw or ran out of time.
    pub fn failure(&mut self, kind: &'static str, answer: Answer) -> Event {
        let Answer::Threw(message) = answer else { return Event::new(kind, "timeout") };
        // Masked before it is cut, as half a secret would not be known again.
        let message = self.masked(&message.head(MAX_LAYER_LENGTH).unwrap_or_default());
        let message = text::one_line(text::head(&message, MAX_ERROR_LENGTH));
        Event { message: Some(message), ..Event::new(kind, "threw") }
    }
}
