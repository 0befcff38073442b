//! Builders for the messages of each format. A new format is one more row of `FORMATS`, and the
//! scenarios that loop over that table then cover it.

use std::fmt;

use serde_json::{Value as Json, json};

use super::Call;

pub static FORMATS: [&Format; 10] = [
    &OPENAI_CHAT,
    &OPENAI_RESPONSES,
    &ANTHROPIC,
    &AI_SDK,
    &LANGCHAIN,
    &OPENAI_AGENTS,
    &PI,
    &GEMINI,
    &GEMINI_INTERACTIONS,
    &BEDROCK,
];

pub struct Format {
    /// The format's name, as `context.format` spells it.
    pub name: &'static str,
    /// Whether a result can say that the call failed.
    pub flags_errors: bool,
    /// Builds a system message. `None` where the system prompt is not a message.
    system: Option<fn(&str) -> Json>,
    user: fn(&str) -> Json,
    say: fn(&str) -> Json,
    ask: fn(&[Call]) -> Vec<Json>,
    answer: fn(&[Call]) -> Vec<Json>,
}

impl Format {
    pub fn named(name: &str) -> &'static Self {
        FORMATS.iter().find(|format| format.name == name).unwrap()
    }

    pub fn system(&self, words: &str) -> Vec<Json> {
        self.system.iter().map(|build| build(words)).collect()
    }

    pub fn user(&self, words: &str) -> Vec<Json> {
        vec![(self.user)(words)]
    }

    /// A reply in words.
    pub fn say(&self, words: &str) -> Vec<Json> {
        vec![(self.say)(words)]
    }

    /// A reply that makes these calls.
    pub fn ask(&self, calls: &[Call]) -> Vec<Json> {
        (self.ask)(calls)
    }

    /// The results of these calls.
    pub fn answer(&self, calls: &[Call]) -> Vec<Json> {
        (self.answer)(calls)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}

fn each(calls: &[Call], build: fn(&Call) -> Json) -> Vec<Json> {
    calls.iter().map(build).collect()
}

fn as_text(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn text_part(text: &str) -> Json {
    json!({ "type": "text", "text": text })
}

/// `record` with one more field, if there is a value for it.
fn with(mut record: Json, key: &str, value: Option<Json>) -> Json {
    record.as_object_mut().unwrap().extend(value.map(|value| (key.into(), value)));
    record
}

pub static OPENAI_CHAT: Format = Format {
    name: "openai-chat",
    flags_errors: false,
    system: Some(|words| json!({ "role": "system", "content": words })),
    user: |words| json!({ "role": "user", "content": words }),
    say: |words| json!({ "role": "assistant", "content": words }),
    ask: |calls| {
        let calls = each(calls, |it| {
            let function = json!({ "name": it.name, "arguments": as_text(&it.input) });
            json!({ "id": it.id, "type": "function", "function": function })
        });
        vec![json!({ "role": "assistant", "content": null, "tool_calls": calls })]
    },
    answer: |calls| {
        each(
            calls,
            |it| json!({ "role": "tool", "tool_call_id": it.id, "content": as_text(&it.output) }),
        )
    },
};

pub static OPENAI_RESPONSES: Format = Format {
    name: "openai-responses",
    user: |words| {
        let content = json!([{ "type": "input_text", "text": words }]);
        json!({ "type": "message", "role": "user", "content": content })
    },
    say: |words| {
        let content = json!([{ "type": "output_text", "text": words }]);
        json!({ "type": "message", "role": "assistant", "content": content })
    },
    ask: |calls| {
        let id = format!("rs_{}", calls[0].id.as_deref().unwrap_or_default());
        let items = each(calls, |it| {
            let input = as_text(&it.input);
            json!({ "type": "function_call", "call_id": it.id, "name": it.name, "arguments": input })
        });
        [vec![json!({ "type": "reasoning", "id": id, "summary": [] })], items].concat()
    },
    answer: |calls| {
        each(
            calls,
            |it| json!({ "type": "function_call_output", "call_id": it.id, "output": as_text(&it.output) }),
        )
    },
    ..OPENAI_CHAT
};

pub static ANTHROPIC: Format = Format {
    name: "anthropic",
    flags_errors: true,
    system: None,
    ask: |calls| {
        let parts = each(
            calls,
            |it| json!({ "type": "tool_use", "id": it.id, "name": it.name, "input": it.input }),
        );
        vec![json!({ "role": "assistant", "content": parts })]
    },
    answer: |calls| {
        let parts = each(calls, |it| {
            let text = as_text(&it.output);
            let part = json!({ "type": "tool_result", "tool_use_id": it.id, "content": text });
            with(part, "is_error", it.is_error.then_some(json!(true)))
        });
        vec![json!({ "role": "user", "content": parts })]
    },
    ..OPENAI_CHAT
};

pub static AI_SDK: Format = Format {
    name: "ai-sdk",
    flags_errors: true,
    user: |words| json!({ "role": "user", "content": [text_part(words)] }),
    say: |words| json!({ "role": "assistant", "content": [text_part(words)] }),
    ask: |calls| {
        let parts = each(
            calls,
            |it| json!({ "type": "tool-call", "toolCallId": it.id, "toolName": it.name, "input": it.input }),
        );
        vec![json!({ "role": "assistant", "content": parts })]
    },
    answer: |calls| {
        let parts = each(calls, |it| {
            let prefix = if it.is_error { "error-" } else { "" };
            let kind = if it.output.is_string() { "text" } else { "json" };
            let output = json!({ "type": format!("{prefix}{kind}"), "value": it.output });
            json!({ "type": "tool-result", "toolCallId": it.id, "toolName": it.name, "output": output })
        });
        vec![json!({ "role": "tool", "content": parts })]
    },
    ..OPENAI_CHAT
};

/// The fields of LangChain's messages. Their classes are tested in JavaScript.
pub static LANGCHAIN: Format = Format {
    name: "langchain",
    flags_errors: true,
    system: Some(|words| json!({ "type": "system", "content": words })),
    user: |words| json!({ "type": "human", "content": words }),
    say: |words| json!({ "type": "ai", "content": words, "tool_calls": [] }),
    ask: |calls| {
        let calls = each(calls, |it| json!({ "id": it.id, "name": it.name, "args": it.input }));
        vec![json!({ "type": "ai", "content": "", "tool_calls": calls })]
    },
    answer: |calls| {
        each(calls, |it| {
            let status = if it.is_error { "error" } else { "success" };
            let text = as_text(&it.output);
            json!({ "type": "tool", "tool_call_id": it.id, "content": text, "status": status })
        })
    },
};

pub static OPENAI_AGENTS: Format = Format {
    name: "openai-agents",
    ask: |calls| {
        each(calls, |it| {
            let input = as_text(&it.input);
            json!({ "type": "function_call", "callId": it.id, "name": it.name, "arguments": input })
        })
    },
    answer: |calls| {
        each(calls, |it| {
            json!({
                "type": "function_call_result", "callId": it.id, "name": it.name,
                "status": "completed", "output": text_part(&as_text(&it.output)),
            })
        })
    },
    ..OPENAI_RESPONSES
};

pub static PI: Format = Format {
    name: "pi",
    say: |words| json!({ "role": "assistant", "content": [text_part(words)], "stopReason": "stop" }),
    ask: |calls| {
        let parts = each(
            calls,
            |it| json!({ "type": "toolCall", "id": it.id, "name": it.name, "arguments": it.input }),
        );
        vec![json!({ "role": "assistant", "stopReason": "toolUse", "content": parts })]
    },
    answer: |calls| {
        each(calls, |it| {
            let message = json!({
                "role": "toolResult", "toolCallId": it.id, "toolName": it.name,
                "content": [text_part(&as_text(&it.output))], "isError": it.is_error,
            });
            with(message, "details", it.details.clone())
        })
    },
    ..AI_SDK
};

pub static GEMINI: Format = Format {
    name: "gemini",
    flags_errors: true,
    system: None,
    user: |words| json!({ "role": "user", "parts": [{ "text": words }] }),
    say: |words| json!({ "role": "model", "parts": [{ "text": words }] }),
    ask: |calls| {
        let parts = each(calls, |it| {
            let call = json!({ "id": it.id, "name": it.name, "args": it.input });
            json!({ "functionCall": call, "thoughtSignature": "s" })
        });
        vec![json!({ "role": "model", "parts": parts })]
    },
    answer: |calls| {
        let parts = each(calls, |it| {
            let key = if it.is_error { "error" } else { "output" };
            let result = json!({ "id": it.id, "name": it.name, "response": { key: it.output } });
            json!({ "functionResponse": result })
        });
        vec![json!({ "role": "user", "parts": parts })]
    },
};

pub static GEMINI_INTERACTIONS: Format = Format {
    name: "gemini-interactions",
    flags_errors: true,
    system: None,
    user: |words| json!({ "type": "user_input", "content": [text_part(words)] }),
    say: |words| json!({ "type": "model_output", "content": [text_part(words)] }),
    ask: |calls| {
        each(
            calls,
            |it| json!({ "type": "function_call", "id": it.id, "name": it.name, "arguments": it.input }),
        )
    },
    answer: |calls| {
        each(calls, |it| {
            json!({
                "type": "function_result", "call_id": it.id, "name": it.name,
                "result": as_text(&it.output), "is_error": it.is_error,
            })
        })
    },
};

pub static BEDROCK: Format = Format {
    name: "bedrock",
    flags_errors: true,
    system: None,
    user: |words| json!({ "role": "user", "content": [{ "text": words }] }),
    say: |words| json!({ "role": "assistant", "content": [{ "text": words }] }),
    ask: |calls| {
        let parts = each(
            calls,
            |it| json!({ "toolUse": { "toolUseId": it.id, "name": it.name, "input": it.input } }),
        );
        vec![json!({ "role": "assistant", "content": parts })]
    },
    answer: |calls| {
        let parts = each(calls, |it| {
            let key = if it.output.is_string() { "text" } else { "json" };
            let status = if it.is_error { "error" } else { "success" };
            let content = json!([{ key: it.output }]);
            json!({ "toolResult": { "toolUseId": it.id, "content": content, "status": status } })
        });
        vec![json!({ "role": "user", "content": parts })]
    },
};
