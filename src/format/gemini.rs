//! Gemini's `contents`.

use super::place::BARE_TEXT_PART;
use super::{Format, MAX_PARTS, Message, Place, Placement, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::{Kind, Value};

/// The fields in which clients put a function's text. The last is ours, for a result with none.
const TEXT_KEYS: [&str; 6] = ["output", "result", "content", "text", "error", "reminder"];

pub static FORMAT: Format = Format {
    name: "gemini",
    claims: |message| {
        !message.content.exists()
            && message.role != "assistant"
            && message.value.get("parts").is(Kind::List)
    },
    read,
    place,
    user_message: r#"{"role":"user","parts":[{"text":"$"}]}"#,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let parts = message.value.get("parts").items(MAX_PARTS);
    reading.blocks_text = parts.len() >= MAX_PARTS;
    for part in parts {
        match &*message.role {
            "model" => {
                // A streamed reply is stored as one content for each chunk.
                reading.role = Role::ReplyItem;
                let call = part.get("functionCall");
                if call.exists() {
                    reading.call(call.get("id"), call.word("name"), call.get("args"));
                } else if !reading.text.exists() && !part.get("thought").is(Kind::True) {
                    reading.text = part.get("text");
                }
            }
            "user" | "function" | "tool" | "" => match part.get("functionResponse") {
                result if result.exists() => reading.result(result.get("id"), result, output),
                _ => reading.user_part(part.get("text")),
            },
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

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    let parts = message.spot().get("parts");
    let last = parts.value.items(MAX_PARTS).rposition(|part| part.get("functionResponse").exists());
    let Some(last) = last.filter(|_| placement != Placement::AfterResults) else {
        return Place::Parts(parts, BARE_TEXT_PART);
    };
    let result = parts.at(last).get("functionResponse");
    let response = result.get("response");
    match TEXT_KEYS.iter().map(|key| response.get(key)).find(|text| text.value.is(Kind::Text)) {
        Some(text) => Place::Text(text),
        None if response.value.is(Kind::Record) => Place::Json(response.get("reminder"), None),
        None if response.value.exists() => Place::end_of(response, BARE_TEXT_PART),
        None if result.value.is(Kind::Record) => Place::Json(response.get("output"), None),
        None => Place::Text(response),
    }
}
