//! A host for a learner, with a scripted model.

use serde_json::{Value as Json, json};
use shouldertap::input::Input;
use shouldertap::learn::{Dates, Learner};
use shouldertap::memory::{AcceptOptions, HostLayers};
use shouldertap::tap::Tap;

pub const PNPM: [&str; 2] = ["Use pnpm here, not npm.", "No, use pnpm, not npm."];

pub const STAMP: &str = "1";

pub struct Run {
    pub tap: Tap,
    pub learner: Learner,
    layers: HostLayers,
    pub prompt_tokens: usize,
    pub only: Option<Vec<String>>,
    pub dates: Dates,
}

impl Run {
    /// One conversation for each message.
    pub fn of(messages: &[&str]) -> Self {
        let (mut tap, layers) = (Tap::new((&json!({})).into()).unwrap(), HostLayers::default());
        let learner = Learner::new((&Json::Null).into(), &tap.companion(None)).unwrap();
        let mut run =
            Self { tap, learner, layers, prompt_tokens: 80_000, only: None, dates: Dates::new() };
        for (place, message) in messages.iter().enumerate() {
            run.say(&format!("c{place}"), message);
        }
        run
    }

    pub fn with_memory(mut self, memory: &str) -> Self {
        let layers = json!({ "memory": memory });
        self.layers = Input::argument("layers", (&layers).into()).record().unwrap();
        self
    }

    pub fn read(&mut self, name: &str, said: Json) {
        let words = json!({ "conversation": name, "said": said });
        self.learner.read(&mut self.tap.companion(None), name, STAMP, (&words).into()).unwrap();
    }

    pub fn say(&mut self, name: &str, text: &str) {
        self.read(name, json!([{ "text": text, "kind": "person", "id": name }]));
    }

    pub fn notes(&self) -> Json {
        json!(self.learner.notes())
    }

    /// Goes on as the next run would, from `notes`.
    pub fn restart_from(&mut self, notes: &Json) -> shouldertap::error::Result<()> {
        self.learner = Learner::new(notes.into(), &self.tap.companion(None))?;
        Ok(())
    }

    pub fn restart(&mut self) {
        self.restart_from(&self.notes()).unwrap();
    }

    /// Has `model` answer all that is new. Gives each prompt, and whether its reply was read.
    pub fn ask(&mut self, model: impl Fn(&str) -> String) -> Vec<(String, bool)> {
        let Self { tap, learner, layers, prompt_tokens, only, .. } = self;
        let companion = &mut tap.companion(None);
        let plan = json!(learner.plan(companion, layers, *prompt_tokens, only.as_deref()));
        let exchange = |part| {
            let prompt = learner.prompt(companion, layers, part as usize);
            let is_read = learner.answer(companion, layers, &model(&prompt));
            (prompt, is_read)
        };
        (0..plan["prompts"].as_u64().unwrap()).map(exchange).collect()
    }

    /// The messages that a model is shown, which then finds nothing.
    pub fn sent(&mut self) -> Vec<String> {
        let prompts = self.ask(|_| "NONE".into());
        prompts.iter().flat_map(|(prompt, _)| messages(prompt)).map(|it| it.1.into()).collect()
    }

    pub fn listing(&mut self, offline: bool) -> Json {
        self.learner.plan(&mut self.tap.companion(None), &self.layers, self.prompt_tokens, None);
        json!(self.learner.suggest(
            &mut self.tap.companion(None),
            &self.layers,
            &self.dates,
            30,
            offline
        ))
    }

    pub fn offline(&mut self) -> Vec<Json> {
        self.listing(true)["suggestions"].as_array().unwrap().clone()
    }

    /// The suggestions after the model has answered each prompt with `reply`.
    pub fn judged(&mut self, reply: &str) -> Vec<Json> {
        self.ask(|_| reply.into());
        self.listing(false)["suggestions"].as_array().unwrap().clone()
    }

    pub fn dismiss(&mut self, suggestion: &Json) {
        self.tap.companion(None).dismiss(suggestion["id"].as_str().unwrap()).unwrap();
    }

    pub fn accept(&mut self, suggestion: &Json) {
        let id = suggestion["id"].as_str().unwrap();
        self.tap.companion(None).accept(id, &AcceptOptions::default(), Some("")).unwrap();
    }
}

/// The numbered lines of a prompt.
pub fn messages(prompt: &str) -> Vec<(&str, &str)> {
    prompt.lines().filter_map(|line| line.strip_prefix('[')?.split_once("] ")).collect()
}

/// Each suggestion as "rule (conversations)".
pub fn counted(suggestions: &[Json]) -> Vec<String> {
    let line = |it: &Json| format!("{} ({})", it["rule"].as_str().unwrap(), it["conversations"]);
    suggestions.iter().map(line).collect()
}
