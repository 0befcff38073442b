//! A scripted agent loop around one tap. No model is involved.

use serde_json::{Value as Json, json};
use shouldertap::reminder::Event;
use shouldertap::tap::Tap;

use super::{
    ANTHROPIC, Call, Format, apply_edits, blocks_in, new_tap, read_file, send, todo_write,
};

pub const MODES: [&str; 2] = ["sticky", "ephemeral"];

pub struct Conversation {
    pub format: &'static Format,
    pub options: Json,
    /// The second argument of every hook. It starts as null.
    pub context: Json,
    pub tap: Tap,
    /// What the host stores. It starts with a system message, where the format has one, and a prompt.
    pub history: Vec<Json>,
    /// The last request.
    pub sent: Vec<Json>,
    events: Vec<Event>,
    calls: usize,
}

impl Default for Conversation {
    fn default() -> Self {
        Self::new(&ANTHROPIC, json!({}))
    }
}

impl Conversation {
    /// A conversation whose tap has the `options` of `createTap`.
    pub fn new(format: &'static Format, options: Json) -> Self {
        Self {
            format,
            tap: new_tap(&options).unwrap(),
            options,
            context: Json::Null,
            history: [format.system("You are a coder."), format.user("Build it.")].concat(),
            sent: Vec::new(),
            events: Vec::new(),
            calls: 0,
        }
    }

    /// A conversation in Anthropic's format with these `reminders` options.
    pub fn with_reminders(reminders: Json) -> Self {
        Self::new(&ANTHROPIC, json!({ "reminders": reminders }))
    }

    /// The same conversation once it has written two open tasks and made `idle` more requests.
    pub fn planned(mut self, idle: usize) -> Self {
        self.write(super::OPEN).idle(idle);
        self
    }

    /// The same conversation with this context for every hook.
    pub fn in_context(self, context: Json) -> Self {
        Self { context, ..self }
    }

    /// What the tap sends for `messages`, which need not be the history.
    pub fn send(&mut self, messages: &[Json]) -> Vec<Json> {
        send(&mut self.tap, messages, &self.context)
    }

    /// Makes a request, and gives what was sent.
    pub fn request(&mut self) -> Vec<Json> {
        self.request_with(self.context.clone())
    }

    /// Makes one request with another context.
    pub fn request_with(&mut self, context: Json) -> Vec<Json> {
        self.sent = send(&mut self.tap, &self.history, &context);
        self.sent.clone()
    }

    /// Makes a request, and gives the reminder blocks in it.
    pub fn blocks(&mut self) -> Vec<String> {
        blocks_in(&self.request())
    }

    /// What a new tap sends for this history.
    pub fn fresh(&self) -> Vec<Json> {
        send(&mut new_tap(&self.options).unwrap(), &self.history, &self.context)
    }

    /// Calls `onStop`, and gives the request that sends the agent on.
    pub fn stop(&mut self) -> Option<Vec<Json>> {
        self.stop_with(self.context.clone())
    }

    pub fn stop_with(&mut self, context: Json) -> Option<Vec<Json>> {
        let edits = self.tap.on_stop((&json!(self.history)).into(), (&context).into()).unwrap();
        self.sent = apply_edits(&self.history, &edits?);
        Some(self.sent.clone())
    }

    /// Calls `onToolCall` with a list of messages or one bare call.
    pub fn report(&mut self, seen: Json) -> &mut Self {
        self.tap.on_tool_call((&seen).into(), (&self.context).into()).unwrap();
        self
    }

    pub fn snapshot(&self) -> Json {
        json!(self.tap.snapshot())
    }

    /// Goes on with a new tap made from a snapshot that went through JSON.
    pub fn restore(&mut self) -> &mut Self {
        self.restore_from(self.snapshot())
    }

    /// Goes on with a new tap made from `snapshot`, or from nothing if that is null.
    pub fn restore_from(&mut self, snapshot: Json) -> &mut Self {
        let mut options = self.options.clone();
        options["snapshot"] = snapshot;
        self.events();
        self.tap = new_tap(&options).unwrap();
        self
    }

    /// Adds messages, with no request.
    pub fn add(&mut self, messages: impl IntoIterator<Item = Json>) -> &mut Self {
        self.history.extend(messages);
        self
    }

    /// Adds a message of the person's, with no request.
    pub fn user(&mut self, words: &str) -> &mut Self {
        self.add(self.format.user(words))
    }

    /// Adds a reply in words, with no request.
    pub fn add_reply(&mut self, words: &str) -> &mut Self {
        self.add(self.format.say(words))
    }

    /// Adds a reply with these calls and their results, with no request.
    pub fn add_calls(&mut self, calls: impl IntoIterator<Item = Call>) -> &mut Self {
        let mut calls = Vec::from_iter(calls);
        for call in &mut calls {
            self.calls += 1;
            call.id.get_or_insert(format!("call_{}", self.calls));
        }
        self.add([self.format.ask(&calls), self.format.answer(&calls)].concat())
    }

    /// One request, answered in words.
    pub fn say(&mut self, words: &str) -> &mut Self {
        self.request();
        self.add_reply(words)
    }

    /// One request, answered by these calls.
    pub fn step(&mut self, calls: impl IntoIterator<Item = Call>) -> &mut Self {
        self.request();
        self.add_calls(calls)
    }

    /// One request, answered by a `TodoWrite` of `(subject, status)` pairs.
    pub fn write(&mut self, tasks: &[(&str, &str)]) -> &mut Self {
        self.step([todo_write(tasks)])
    }

    /// Makes `count` idle requests, and gives the numbers of those that carried a new reminder.
    pub fn idle(&mut self, count: usize) -> Vec<usize> {
        let is_sticky = self.options["reminders"]["mode"] != "ephemeral";
        let mut is_reminded = || {
            let before = if is_sticky { blocks_in(&self.sent).len() } else { 0 };
            blocks_in(&self.step([read_file()]).sent).len() > before
        };
        (1..=count).filter(|_| is_reminded()).collect()
    }

    /// The tasks as `id:subject:status`, after one more request.
    pub fn tasks(&mut self) -> Vec<String> {
        self.request();
        self.tasks_now()
    }

    /// The tasks as `id:subject:status`, with no request.
    pub fn tasks_now(&self) -> Vec<String> {
        let tasks = self.tap.tracker.tasks();
        tasks.iter().map(|it| format!("{}:{}:{}", it.id, it.subject, it.status.name())).collect()
    }

    /// The reminder events so far, those of earlier taps included.
    pub fn events(&mut self) -> &mut Vec<Event> {
        self.events.extend(self.tap.tracker.take_events());
        &mut self.events
    }

    /// The reason of each event of one type, or "" where it has none.
    pub fn reasons(&mut self, kind: &str) -> Vec<&'static str> {
        let events = self.events().iter().filter(|event| event.kind == kind);
        events.map(|event| event.reason.unwrap_or_default()).collect()
    }
}
