//! Gemini's `contents`.

use super::edit::BARE_TEXT_PART;
use super::{Edit, Format, MAX_PARTS, Message, Placement, Reading, Role};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
use crate::value::{Kind, Value};

/// Where clients put a function's text, and last where we do when there is none.
const TEXT_KEYS: [&str; 6] = ["output", "result", "content", "text", "error", "reminder"];

pub static FORMAT: Format = Format {
    name: "gemini",
    claims: |message| {
        !message.content.exists()
            && message.role != Keyword::Assistant
            && message.value.get("parts").is(Kind::List)
    },
    read,
    place,
    user_message: r#"{"role":"user","parts":[{"text":"$"}]}"#,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let parts = message.value.get("parts");
    reading.sealed = parts.len() >= MAX_PARTS;
    for part in parts.items(MAX_PARTS) {
        match message.role {
            Keyword::Model => {
                // A streamed reply is stored as one content for each chunk.
                reading.role = Role::ReplyItem;
                let call = part.get("functionCall");
                if call.exists() {
                    reading.call(CallId::read(call, "id"), call, call.get("args"));
                } else if !reading.text.exists() && !part.get("thought").is(Kind::True) {
                    reading.text = part.get("text");
                }
            }
            Keyword::User | Keyword::Function | Keyword::Tool | Keyword::Empty => {
                match part.get("functionResponse") {
                    result if result.exists() => {
                        reading.result(CallId::read(result, "id"), result, output)
                    }
                    _ => reading.user_part(part.get("text")),
                }
            }
            _ => {}
        }
    }
}

fn output(result: Value<'_>) -> ToolOutput<'_> {
    let response = result.get("response");
    let inner = response.any(&["output", "result"]);
    let text = response.get("content");
    ToolOutput {
        content: [inner, text].into_iter().find(|it| it.exists()).unwrap_or(response),
        details: if inner.exists() { Value::ABSENT } else { response },
        is_error: response.get("error").is(Kind::Record) || !response.get("error").is_empty(),
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    let parts = message.value.get("parts");
    let last = parts
        .items(MAX_PARTS)
        .rev()
        .map(|part| part.get("functionResponse"))
        .find(|it| it.exists());
    let Some(result) = last.filter(|_| placement != Placement::AfterResults) else {
        return Some(Edit::Push(parts, BARE_TEXT_PART));
    };
    let response = result.get("response");
    let set = |record, fields| Edit::Set { record, fields, json_before: Value::ABSENT };
    Some(match TEXT_KEYS.iter().map(|key| response.get(key)).find(|text| text.is(Kind::Text)) {
        Some(text) => Edit::Append(text),
        None if response.is(Kind::Record) => set(response, r#"{"reminder":"$"}"#),
        None if response.exists() => Edit::extend(response, BARE_TEXT_PART),
        None => set(result, r#"{"response":{"output":"$"}}"#),
    })
}
