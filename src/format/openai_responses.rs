//! The input items of OpenAI Responses.

use super::edit::{PLAIN_USER_MESSAGE, Template};
use super::{Edit, Format, Message, Placement, Reading, Role};
use crate::tasks::{CallId, ToolOutput};
use crate::value::{Kind, Value};

pub const INPUT_TEXT: Template = r#"{"type":"input_text","text":"$"}"#;

const REPLY_ITEMS: [&str; 4] =
    ["reasoning", "item_reference", "mcp_list_tools", "mcp_approval_request"];

pub static FORMAT: Format =
    Format { name: "openai-responses", claims, read, place, user_message: PLAIN_USER_MESSAGE };

fn claims(message: &Message<'_>) -> bool {
    // A whole Anthropic response, stored as it came, has the type `message` too.
    (message.role.is_empty() && !message.kind.is_empty())
        || (message.kind == "message" && message.content.is(Kind::Text))
        || message.has_part(|kind| {
            matches!(kind, "input_text" | "input_image" | "input_file" | "output_text")
        })
}

pub fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let item = message.value;
    match (&*message.kind, &*message.role) {
        (_, "user") => reading.user(message),
        (_, "assistant") => reading.reply(Role::ReplyItem, message),
        ("function_call" | "custom_tool_call", _) => {
            reading.call(CallId::read(item, "call_id"), item, item.any(&["arguments", "input"]));
            reading.role = Role::ReplyItem;
        }
        ("compaction" | "mcp_approval_response", _) => {
            (reading.role, reading.sealed) = (Role::Input, true);
            reading.text = item.any(&["encrypted_content", "id"]);
        }
        (kind, _) if kind.ends_with("_output") || kind.ends_with("_result") => {
            reading.result(call_id(item).unwrap_or_else(|| CallId::named(item)), item, |item| {
                ToolOutput::new(item.get("output"), false)
            });
            let output = item.get("output");
            reading.sealed = !matches!(kind, "function_call_output" | "custom_tool_call_output")
                || !(output.is(Kind::Text) || output.is(Kind::List));
        }
        // Reasoning, and tools that the provider runs or defines.
        (kind, _) if REPLY_ITEMS.contains(&kind) || kind.ends_with("_call") => {
            reading.role = Role::ReplyItem;
            if let Some(id) = call_id(item) {
                reading.call(id, item, item.get("action"));
            }
            reading.text = item.any(&["id", "encrypted_content"]);
        }
        _ => {}
    }
}

/// The Agents SDK spells it `callId` on the items that it otherwise shares.
fn call_id(item: Value<'_>) -> Option<CallId> {
    CallId::given(item, "call_id").or_else(|| CallId::given(item, "callId"))
}

pub fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    match placement {
        _ if message.role == "user" => Some(Edit::extend(message.content, INPUT_TEXT)),
        Placement::AfterResults => None,
        _ => Some(Edit::extend(message.value.get("output"), INPUT_TEXT)),
    }
}
