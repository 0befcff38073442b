//! The function items of the OpenAI Agents SDK. Its other items are those of Responses.

use super::edit::PLAIN_USER_MESSAGE;
use super::{Edit, Format, Message, Placement, Reading, Role, openai_responses};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
use crate::value::Kind;

pub static FORMAT: Format =
    Format { name: "openai-agents", claims, read, place, user_message: PLAIN_USER_MESSAGE };

fn claims(message: &Message<'_>) -> bool {
    message.kind == Keyword::FunctionCallResult
        || (message.kind == Keyword::FunctionCall && message.value.get("callId").exists())
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let item = message.value;
    if message.kind == Keyword::FunctionCall {
        reading.call(CallId::read(item, "callId"), item, item.get("arguments"));
        reading.role = Role::ReplyItem;
    } else {
        reading.result(CallId::read(item, "callId"), item, |item| {
            ToolOutput::new(item.get("output"), false)
        });
        let output = item.get("output");
        reading.sealed =
            !(output.is(Kind::Text) || output.is(Kind::List) || output.get("text").is(Kind::Text));
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    match message.value.get("output").get("text") {
        text if text.exists() && placement != Placement::AfterResults => Some(Edit::Append(text)),
        _ => openai_responses::place(message, placement),
    }
}
