//! LangChain's message classes.

use super::place::{INPUT_TEXT, PLAIN_USER_MESSAGE, TEXT_PART, is_from_program, is_open_to_text};
use super::{Format, MAX_PARTS, Message, Place, Placement, Reading, Role, anthropic};
use crate::tasks::ToolOutput;

pub static FORMAT: Format = Format {
    name: "langchain",
    claims: |message| matches!(&*message.kind, "human" | "ai" | "tool" | "system"),
    read,
    place,
    user_message: PLAIN_USER_MESSAGE,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    match &*message.kind {
        "human" => reading.user(message),
        "ai" => {
            for call in message.value.get("tool_calls").items(MAX_PARTS) {
                reading.call(call.get("id"), call.word("name"), call.get("args"));
            }
            // OpenAI's class keeps the items of a reply as they came.
            let mut items = message.value.get("response_metadata").get("output").items(MAX_PARTS);
            reading.blocks_text = anthropic::awaits_server(message) || items.any(is_from_program);
            reading.reply(Role::Reply, message);
        }
        "tool" => {
            reading.result(message.value.get("tool_call_id"), message.value, |result| {
                ToolOutput::new(result.get("content"), false)
            });
            reading.blocks_text = !takes_text(message);
        }
        _ => {}
    }
}

fn takes_text(result: &Message<'_>) -> bool {
    // A `type` here makes it an item such as `computer_call_output`, whose content is a URL.
    let is_typed = result.value.get("additional_kwargs").get("type").exists();
    let is_picture = result.content.head(11).is_some_and(|head| head == "data:image/");
    !is_typed && !is_picture && (is_open_to_text(result.content) || is_for_claude_alone(result))
}

/// Parts of these types take no text beside them. Claude takes the reminder after such results.
fn is_for_claude_alone(result: &Message<'_>) -> bool {
    result.has_part(&["tool_reference", "search_result"])
}

/// Whether `reply` came through one of LangChain's Bedrock classes.
pub fn is_from_bedrock(reply: &Message<'_>) -> bool {
    reply.value.get("response_metadata").word("model_provider").starts_with("bedrock")
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    if message.kind == "human" {
        return Place::end_of(message.content_spot(), TEXT_PART);
    }
    if placement == Placement::AfterResults || is_for_claude_alone(message) {
        return Place::NewMessage;
    }
    // One part in another form would make OpenAI's class send them all as JSON text.
    let is_openais = message.has_part(&["input_text", "input_image", "input_file"]);
    Place::end_of(message.content_spot(), if is_openais { INPUT_TEXT } else { TEXT_PART })
}
