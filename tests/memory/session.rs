//! A host for the core, with a scripted model.

use serde_json::{Value as Json, json};
use shouldertap::fields::Field;
use shouldertap::memory::{Answer, Ask, Companion, Outcome};

pub struct Session {
    pub companion: Companion,
    pub layers: Json,
}

pub fn argument(json: &Json) -> Field<'_> {
    Field::argument("argument", json.into())
}

impl Session {
    pub fn new(layers: Json) -> Self {
        Self::with(json!({ "hints": { "cooldown": 0 } }), layers)
    }

    pub fn with(options: Json, layers: Json) -> Self {
        Self {
            companion: Companion::new(&Field::options((&options).into()), None).unwrap(),
            layers,
        }
    }

    /// The call that `summary` causes, answered with `reply`, and what came of it.
    pub fn exchange(&mut self, summary: &str, reply: &str) -> (Ask, Outcome) {
        let asked = self
            .companion
            .on_summary_refreshed(&argument(&json!(summary)), &argument(&self.layers));
        let asked = asked.unwrap();
        let ask = asked.ask.expect("the model is asked");
        let mut outcome =
            self.companion.answer(ask.ticket, Answer::Reply((&json!(reply)).into())).unwrap();
        outcome.events.splice(0..0, asked.events);
        (ask, outcome)
    }

    /// The user message that `summary` causes.
    pub fn prompt(&mut self, summary: &str) -> String {
        self.exchange(summary, "NONE").0.user
    }

    /// "shown", "disagrees", or the reason for silence.
    pub fn verdict(&mut self, summary: &str, reply: &str) -> &'static str {
        let (_, outcome) = self.exchange(summary, reply);
        match outcome.shown {
            Some(record) if json!(record)["conflict"].is_object() => "disagrees",
            Some(_) => "shown",
            None => outcome.events.last().unwrap().reason.unwrap(),
        }
    }
}
