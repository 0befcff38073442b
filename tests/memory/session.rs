//! A host for the core, with a scripted model.

use serde_json::{Value as Json, json};
use shouldertap::error::Result;
use shouldertap::input::Input;
use shouldertap::memory::{AcceptOptions, Answer, Ask, Change, Companion, HostLayers, StepResult};
use shouldertap::tap::Tap;

pub const SUMMARY: &str = "Built refunds. The user again asked for integer cents.";
pub const SENTENCE: &str = "Amounts in cents keep coming up; worth keeping?";
pub const OTHER_SENTENCE: &str = "Dates in UTC keep coming up; worth keeping?";
pub const HINT: &str = "HINT: Amounts in cents keep coming up; worth keeping?
RULE: Store amounts as integer cents.
QUOTE: again asked for integer cents";
/// In place of a reply: the model throws.
pub const FAILS: &str = "(throws)";

pub struct Session {
    pub tap: Tap,
    options: Json,
    pub layers: HostLayers,
    /// Every call that was made.
    pub calls: Vec<Ask>,
}

pub fn record<T: serde::de::DeserializeOwned>(json: Json) -> T {
    Input::argument("argument", (&json).into()).record().unwrap()
}

/// "shown", "disagrees", or the reason for silence.
pub fn verdict(outcome: &StepResult) -> &'static str {
    match &outcome.shown {
        Some(shown) if json!(shown)["conflict"].is_object() => "disagrees",
        Some(_) => "shown",
        None => outcome.events.last().unwrap().reason.unwrap(),
    }
}

impl Session {
    /// With no cooldown.
    pub fn new(layers: Json) -> Self {
        Self::with(json!({ "hints": { "cooldown": 0 } }), layers)
    }

    pub fn with(options: Json, layers: Json) -> Self {
        let tap = Tap::new((&options).into()).unwrap();
        Self { tap, options, layers: record(layers), calls: Vec::new() }
    }

    /// With the default options, after its first hint, and that hint's id.
    pub fn hinted(reply: &str) -> (Self, String) {
        let mut session = Self::with(json!({}), json!({}));
        let id = session.exchange(SUMMARY, reply).1.shown.unwrap().id;
        (session, id)
    }

    pub fn companion(&mut self) -> Companion<'_> {
        self.tap.companion(None)
    }

    pub fn snapshot(&self) -> Json {
        json!(self.tap.snapshot())
    }

    /// Goes on with a new tap, made from this one's snapshot.
    pub fn restart(&mut self) {
        self.options["snapshot"] = self.snapshot();
        self.tap = Tap::new((&self.options).into()).unwrap();
    }

    /// Takes a step and, if it asks the model, answers with `reply`.
    pub fn step(
        &mut self,
        reply: &str,
        step: impl FnOnce(&mut Companion, &HostLayers) -> Result<StepResult>,
    ) -> Result<StepResult> {
        let mut asked = step(&mut self.tap.companion(None), &self.layers)?;
        let Some(ask) = asked.ask.take() else { return Ok(asked) };
        let ticket = ask.ticket;
        self.calls.push(ask);
        let mut outcome = self.companion().answer(ticket, answer(reply))?;
        outcome.events.splice(0..0, asked.events);
        Ok(outcome)
    }

    /// What comes of a new summary.
    pub fn summarise(&mut self, summary: &str, reply: &str) -> StepResult {
        self.step(reply, |it, layers| Ok(it.on_summary_refreshed(summary, layers))).unwrap()
    }

    /// The call that `summary` causes, answered with `reply`, and what came of it.
    pub fn exchange(&mut self, summary: &str, reply: &str) -> (Ask, StepResult) {
        self.calls.clear();
        let outcome = self.summarise(summary, reply);
        (self.calls.pop().expect("the model is asked"), outcome)
    }

    /// The user message that `summary` causes.
    pub fn prompt(&mut self, summary: &str) -> String {
        self.exchange(summary, "NONE").0.user
    }

    pub fn last_prompt(&self) -> &str {
        &self.calls.last().unwrap().user
    }

    pub fn verdict(&mut self, summary: &str, reply: &str) -> &'static str {
        verdict(&self.summarise(summary, reply))
    }

    /// What comes of checking `statement`.
    pub fn check(&mut self, statement: &str, reply: &str) -> StepResult {
        self.step(reply, |it, layers| Ok(it.check_consistency(statement, layers))).unwrap()
    }

    pub fn accept(&mut self, id: &str, memory: &str) -> Change {
        self.companion().accept(id, &AcceptOptions::default(), Some(memory)).unwrap().0
    }
}

pub fn answer(reply: &str) -> Answer {
    match reply {
        FAILS => Answer::Threw("overloaded".into()),
        _ => Answer::returned((&json!(reply)).into()),
    }
}
