//! The input items of OpenAI Responses.

use super::place::{INPUT_TEXT, PLAIN_USER_MESSAGE, is_from_program, is_open_to_text};
use super::{Format, Message, Place, Placement, Reading, Role};
use crate::tasks::{ToolOutput, read_id};
use crate::value::Kind;

/// The Agents SDK spells it `callId` on the items that it otherwise shares.
const ID_KEYS: &[&str] = &["call_id", "callId"];

pub static FORMAT: Format =
    Format { name: "openai-responses", claims, read, place, user_message: PLAIN_USER_MESSAGE };

fn claims(message: &Message<'_>) -> bool {
    let is_from_user = message.role == "user" && !message.has_part(&["text", "tool_result"]);
    // A whole Anthropic response, stored as it came, has the type `message` too.
    (message.role.is_empty() && !message.kind.is_empty())
        || (message.kind == "message" && (message.content.is(Kind::Text) || is_from_user))
        || message.has_part(&[
            "input_text",
            "input_image",
            "input_file",
            "input_video",
            "output_text",
        ])
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let item = message.value;
    match (&*message.kind, &*message.role) {
        (_, "user") => reading.user(message),
        (_, "assistant") => reading.reply(Role::ReplyItem, message),
        ("function_call" | "custom_tool_call", _) => {
            reading.call(item.get("call_id"), item.word("name"), item.any(&["arguments", "input"]));
            reading.role = Role::ReplyItem;
        }
        // The provider puts one into a reply when it compacts on its own.
        ("compaction", _) => {
            (reading.role, reading.text) = (Role::ReplyItem, item.any(&["encrypted_content", "id"]))
        }
        ("mcp_approval_response", _) => {
            (reading.role, reading.blocks_text) = (Role::Input, true);
            reading.text = item.get("id");
        }
        (kind, _) if kind.ends_with("_output") || kind.ends_with("_result") => {
            reading.result(item.any(ID_KEYS), item, |it| ToolOutput::new(it.get("output"), false));
            let takes_text = matches!(kind, "function_call_output" | "custom_tool_call_output")
                && is_open_to_text(item.get("output"));
            reading.blocks_text = !takes_text;
        }
        (kind, _) if is_providers(kind) => {
            reading.role = Role::ReplyItem;
            let id = item.any(ID_KEYS);
            if read_id(id).is_some() {
                reading.call(id, item.word("name"), item.get("action"));
            }
            reading.text = item.any(&["id", "encrypted_content"]);
        }
        _ => {}
    }
    reading.blocks_text |= is_from_program(item);
}

/// Reasoning, and tools that the provider runs or defines.
fn is_providers(kind: &str) -> bool {
    matches!(kind, "reasoning" | "item_reference" | "mcp_list_tools" | "mcp_approval_request")
        || kind.ends_with("_call")
}

pub fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    match placement {
        _ if message.role == "user" => Place::end_of(message.content_spot(), INPUT_TEXT),
        _ if message.kind == "compaction" => Place::NewMessage,
        Placement::AfterResults => Place::NewMessage,
        _ => Place::end_of(message.spot().get("output"), INPUT_TEXT),
    }
}
