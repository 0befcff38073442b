//! The function items of the OpenAI Agents SDK. Its other items are those of Responses.

use super::place::{PLAIN_USER_MESSAGE, is_from_program, is_open_to_text};
use super::{Format, Message, Place, Placement, Reading, Role, openai_responses};
use crate::tasks::ToolOutput;
use crate::value::Kind;

pub static FORMAT: Format =
    Format { name: "openai-agents", claims, read, place, user_message: PLAIN_USER_MESSAGE };

fn claims(message: &Message<'_>) -> bool {
    message.kind == "function_call_result"
        || (message.kind == "function_call" && message.value.get("callId").exists())
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let item = message.value;
    if message.kind == "function_call" {
        reading.call(item.get("callId"), item.word("name"), item.get("arguments"));
        reading.role = Role::ReplyItem;
    } else {
        reading.result(item.get("callId"), item, |item| ToolOutput::new(item.get("output"), false));
        let output = item.get("output");
        reading.blocks_text = !(is_open_to_text(output) || output.get("text").is(Kind::Text));
    }
    reading.blocks_text |= is_from_program(item);
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    match message.spot().get("output").get("text") {
        text if text.value.exists() && placement != Placement::AfterResults => Place::Text(text),
        _ => openai_responses::place(message, placement),
    }
}
