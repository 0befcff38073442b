//! The messages of pi's agent.

use super::place::TEXT_PART;
use super::{Format, Message, Place, Placement, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::Kind;

pub static FORMAT: Format = Format {
    name: "pi",
    claims,
    read,
    place,
    // pi requires a time, and the bytes of a reminder must not depend on one.
    user_message: r#"{"role":"user","content":[{"type":"text","text":"$"}],"timestamp":0}"#,
};

fn claims(message: &Message<'_>) -> bool {
    match &*message.role {
        "toolResult" | "compactionSummary" | "branchSummary" | "custom" | "bashExecution" => true,
        "assistant" if message.content.is(Kind::List) => {
            message.has_part(&["toolCall"]) || message.value.get("stopReason").exists()
        }
        _ => false,
    }
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    match &*message.role {
        "assistant" => {
            for call in message.parts_of("toolCall") {
                reading.call(call.get("id"), call.word("name"), call.get("arguments"));
            }
            reading.reply(Role::Reply, message);
        }
        "toolResult" => {
            reading.result(message.value.get("toolCallId"), message.value, |result| ToolOutput {
                content: result.get("content"),
                details: result.get("details"),
                is_error: result.get("isError").is(Kind::True),
            })
        }
        "custom" | "bashExecution" => reading.role = Role::Aside,
        _ => {
            (reading.role, reading.text) = (Role::Input, message.value.get("summary"));
            reading.blocks_text = !reading.text.is(Kind::Text);
        }
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    match placement {
        _ if message.role != "toolResult" => {
            Place::end_of(message.spot().get("summary"), TEXT_PART)
        }
        Placement::AfterResults => Place::NewMessage,
        _ => Place::end_of_result(message.content_spot()),
    }
}
