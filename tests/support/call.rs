//! A tool call with its result, in no particular format.

use serde_json::{Value as Json, json};

/// Two open tasks, as `(subject, status)`.
pub const OPEN: &[(&str, &str)] = &[("Write the parser", "in_progress"), ("Test it", "pending")];

#[derive(Clone, Debug)]
pub struct Call {
    /// A conversation numbers the calls that have none.
    pub id: Option<String>,
    pub name: String,
    pub input: Json,
    pub output: Json,
    pub is_error: bool,
    /// What pi's tools return beside their text.
    pub details: Option<Json>,
}

/// A call that is answered with "ok".
pub fn call(name: &str, input: Json) -> Call {
    Call { id: None, name: name.into(), input, output: json!("ok"), is_error: false, details: None }
}

/// A call that has nothing to do with tasks.
pub fn read_file() -> Call {
    call("Read", json!({}))
}

/// A `TaskCreate` whose result gives the task this `number`.
pub fn task_create(subject: &str, number: u32) -> Call {
    let output = format!("Task #{number} created successfully: {subject}");
    call("TaskCreate", json!({ "subject": subject })).output(output)
}

/// A `TodoWrite` of `(subject, status)` pairs.
pub fn todo_write(tasks: &[(&str, &str)]) -> Call {
    let todos: Vec<Json> = tasks
        .iter()
        .map(|(content, status)| json!({ "content": content, "status": status }))
        .collect();
    call("TodoWrite", json!({ "todos": todos }))
}

impl Call {
    pub fn id(self, id: &str) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    pub fn output(self, output: impl Into<Json>) -> Self {
        Self { output: output.into(), ..self }
    }

    pub fn details(self, details: Json) -> Self {
        Self { details: Some(details), ..self }
    }

    /// The same call with its result flagged as an error, in the formats that have a flag.
    pub fn failed(self) -> Self {
        Self { is_error: true, ..self }
    }

    /// The call as `onToolCall` takes it before it has run.
    pub fn bare(&self) -> Json {
        json!({ "id": self.id, "name": self.name, "input": self.input })
    }

    /// The call as `onToolCall` takes it after it has run.
    pub fn bare_with_result(&self) -> Json {
        let mut bare = self.bare();
        (bare["output"], bare["isError"]) = (self.output.clone(), self.is_error.into());
        bare
    }
}
