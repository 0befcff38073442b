//! A scripted agent in the Chat Completions format.

use serde_json::{Value as Json, json};
use shouldertap::tap::Tap;
use shouldertap::value::Value;

pub struct Agent {
    pub tap: Tap,
    pub history: Vec<Json>,
}

impl Agent {
    /// One that has just written a list with one open task.
    pub fn planning(reminders: Json) -> Self {
        let options = json!({ "reminders": reminders });
        let history = vec![json!({ "role": "user", "content": "Build it." })];
        let mut agent = Self { tap: Tap::new((&options).into()).unwrap(), history };
        agent.write("pending");
        agent
    }

    /// The blocks in the next request, each with the position of its message.
    pub fn request(&mut self) -> Vec<(usize, String)> {
        let messages = json!(self.history);
        let output = self.tap.on_pre_llm_request((&messages).into(), Value::ABSENT).unwrap();
        output.iter().map(|it| (it.position, it.block.to_string())).collect()
    }

    pub fn write(&mut self, status: &str) {
        self.request();
        self.call("TodoWrite", &json!({ "todos": [{ "content": "Ship", "status": status }] }));
    }

    /// Makes idle requests, and gives the numbers of those with a new reminder.
    pub fn work(&mut self, requests: usize) -> Vec<usize> {
        let mut is_reminded = || {
            let last = self.history.len() - 1;
            // A sticky reminder is new at the end, and an ephemeral one is on the first message.
            let is_new = self.request().iter().any(|(position, _)| [0, last].contains(position));
            self.call("Read", &json!({}));
            is_new
        };
        (1..=requests).filter(|_| is_reminded()).collect()
    }

    fn call(&mut self, name: &str, input: &Json) {
        let id = format!("call_{}", self.history.len());
        let call =
            json!({ "id": id, "function": { "name": name, "arguments": input.to_string() } });
        self.history.push(json!({ "role": "assistant", "tool_calls": [call] }));
        self.history.push(json!({ "role": "tool", "tool_call_id": id, "content": "ok" }));
    }
}
