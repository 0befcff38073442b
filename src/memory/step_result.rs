//! What a step of the companion hands to the host.

use serde::Serialize;

use super::conversation::Purpose;
use super::questions::prompt::Prompt;
use crate::project::Suggestion;
use crate::text;

/// The result of a step: a question for the model, something to show, or only events.
#[derive(Default, Serialize)]
pub struct StepResult {
    /// What happened, and why.
    pub events: Vec<Event>,
    /// The call to make next.
    pub ask: Option<Ask>,
    /// What to put to the person.
    pub shown: Option<Suggestion>,
    /// The summary that the model wrote.
    pub summary: Option<String>,
}

impl From<Event> for StepResult {
    fn from(event: Event) -> Self {
        Self { events: vec![event], ..Self::default() }
    }
}

impl StepResult {
    /// Nothing is shown, and an event of this `kind` says why.
    pub(super) fn held(kind: &'static str, reason: &'static str) -> Self {
        Event::new(kind, reason).into()
    }

    pub(super) fn showing(kind: &'static str, suggestion: Suggestion) -> Self {
        let chars = Some(text::length(&suggestion.content));
        let event = Event { kind, chars, id: Some(suggestion.id.clone()), ..Event::default() };
        Self { shown: Some(suggestion), ..event.into() }
    }

    pub(super) fn written(summary: String) -> Self {
        let event =
            Event { kind: "summary", chars: Some(text::length(&summary)), ..Event::default() };
        Self { summary: Some(summary), ..event.into() }
    }

    pub(super) fn asking(ticket: u32, purpose: Purpose, Prompt { system, user }: Prompt) -> Self {
        let cut = |(heading, chars)| Event {
            chars: Some(chars),
            purpose: Some(purpose),
            ..Event::new("prompt-cut", heading)
        };
        Self {
            events: user.cuts.into_iter().map(cut).collect(),
            ask: Some(Ask { ticket, purpose, system, user: user.text }),
            ..Self::default()
        }
    }
}

/// A call for the host to make.
#[derive(Serialize)]
pub struct Ask {
    /// Names the call. The host passes it back with the answer.
    pub ticket: u32,
    /// Which of the host's models to use.
    pub purpose: Purpose,
    /// Our instructions.
    pub system: String,
    /// The person's texts, under our headings.
    pub user: String,
}

/// An event for the host's `onEvent`.
#[derive(Default, Serialize)]
pub struct Event {
    /// What happened.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Why it happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// Characters shown or cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chars: Option<usize>,
    /// The hint concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The call concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<Purpose>,
    /// What the host threw, masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Event {
    pub(super) fn new(kind: &'static str, reason: &'static str) -> Self {
        Self { kind, reason: Some(reason), ..Self::default() }
    }

    pub(super) fn decision(decision: &'static str, id: &str) -> Self {
        Self { id: Some(id.into()), ..Self::new("decision", decision) }
    }
}
