//! The input items of OpenAI Responses.

use super::edit::{PLAIN_USER_MESSAGE, Template};
use super::{Edit, Format, Message, Placement, Reading, Role};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
use crate::value::{Kind, Value};

pub const INPUT_TEXT: Template = r#"{"type":"input_text","text":"$"}"#;

pub static FORMAT: Format =
    Format { name: "openai-responses", claims, read, place, user_message: PLAIN_USER_MESSAGE };

fn claims(message: &Message<'_>) -> bool {
    // A whole Anthropic response, stored as it came, has the type `message` too.
    (message.role == Keyword::Empty && message.kind != Keyword::Empty)
        || (message.kind == Keyword::MessageItem && message.content.is(Kind::Text))
        || message.has_part(|kind| {
            matches!(
                kind,
                Keyword::InputText | Keyword::InputImage | Keyword::InputFile | Keyword::OutputText
            )
        })
}

pub fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let item = message.value;
    match (message.kind, message.role) {
        (_, Keyword::User) => reading.user(message),
        (_, Keyword::Assistant) => reading.reply(Role::ReplyItem, message),
        (Keyword::FunctionCall | Keyword::CustomToolCall, _) => {
            reading.call(CallId::read(item, "call_id"), item, item.any(&["arguments", "input"]));
            reading.role = Role::ReplyItem;
        }
        (Keyword::Compaction | Keyword::McpApprovalResponse, _) => {
            (reading.role, reading.sealed) = (Role::Input, true);
            reading.text = item.any(&["encrypted_content", "id"]);
        }
        (kind, _) if takes_text(kind) || kind == Keyword::OtherOutput || kind.is_result() => {
            reading.result(call_id(item).unwrap_or_else(|| CallId::named(item)), item, |item| {
                ToolOutput::new(item.get("output"), false)
            });
            let output = item.get("output");
            reading.sealed = !takes_text(kind) || !(output.is(Kind::Text) || output.is(Kind::List));
        }
        (kind, _) if is_providers(kind) => {
            reading.role = Role::ReplyItem;
            if let Some(id) = call_id(item) {
                reading.call(id, item, item.get("action"));
            }
            reading.text = item.any(&["id", "encrypted_content"]);
        }
        _ => {}
    }
}

/// Whether an output of this type can hold a reminder.
fn takes_text(kind: Keyword) -> bool {
    matches!(kind, Keyword::FunctionCallOutput | Keyword::CustomToolCallOutput)
}

/// Reasoning, and tools that the provider runs or defines.
fn is_providers(kind: Keyword) -> bool {
    matches!(
        kind,
        Keyword::Reasoning
            | Keyword::ItemReference
            | Keyword::McpListTools
            | Keyword::McpApprovalRequest
            | Keyword::ServerToolCall
            | Keyword::OtherCall
    )
}

/// The Agents SDK spells it `callId` on the items that it otherwise shares.
fn call_id(item: Value<'_>) -> Option<CallId> {
    CallId::given(item, "call_id").or_else(|| CallId::given(item, "callId"))
}

pub fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    match placement {
        _ if message.role == Keyword::User => Some(Edit::extend(message.content, INPUT_TEXT)),
        Placement::AfterResults => None,
        _ => Some(Edit::extend(message.value.get("output"), INPUT_TEXT)),
    }
}
