//! The AI SDK's `UIMessage`, as `useChat` keeps it. One reply holds every step of a turn, with the
//! calls and their results, so it counts as one request and reminders go on the person's messages.

use super::place::TEXT_PART;
use super::{Format, MAX_PARTS, Message, Place, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::{Kind, Value, Word};

pub static FORMAT: Format = Format {
    name: "ai-sdk-ui",
    claims: |message| {
        !message.content.exists() && parts(message).any(|part| part.get("type").is(Kind::Text))
    },
    read,
    place: |message, _| Place::Parts(message.spot().get("parts"), TEXT_PART),
    user_message: r#"{"id":"shouldertap","role":"user","parts":[{"type":"text","text":"$"}]}"#,
};

fn parts<'a>(message: &Message<'a>) -> impl ExactSizeIterator<Item = Value<'a>> + use<'a> {
    message.value.get("parts").items(MAX_PARTS)
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    reading.blocks_text = parts(message).len() >= MAX_PARTS;
    if message.role == "assistant" {
        reading.role = Role::Reply;
    }
    for part in parts(message) {
        match (&*message.role, &*part.word("type")) {
            ("user", "text" | "file") => reading.user_part(part.get("text")),
            ("assistant", "text") if !reading.text.exists() => reading.text = part.get("text"),
            ("assistant", "dynamic-tool") => read_tool(part, part.word("toolName"), reading),
            ("assistant", kind) => {
                if let Some(name) = kind.strip_prefix("tool-") {
                    read_tool(part, name.to_owned().into(), reading);
                }
            }
            _ => {}
        }
    }
}

fn read_tool<'a>(part: Value<'a>, name: Word, reading: &mut Reading<'a>) {
    let id = part.get("toolCallId");
    reading.call(id, name, part.get("input"));
    if part.word("state").starts_with("output-") {
        reading.result(id, part, |part| {
            ToolOutput::new(part.get("output"), part.word("state") != "output-available")
        });
        reading.role = Role::Reply;
    }
}
