//! Anthropic Messages.

use super::place::{PLAIN_USER_MESSAGE, TEXT_PART, is_from_program, is_open_to_text};
use super::{Format, Message, Place, Placement, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::Kind;

pub static FORMAT: Format = Format {
    name: "anthropic",
    claims: |message| {
        message.has_part(&["tool_use", "tool_result", "server_tool_use", "mcp_tool_use"])
    },
    read,
    place,
    user_message: PLAIN_USER_MESSAGE,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    if message.role == "assistant" {
        for call in message.parts_of("tool_use") {
            reading.call(call.get("id"), call.word("name"), call.get("input"));
        }
        reading.blocks_text = awaits_server(message);
        reading.reply(Role::Reply, message);
    } else if message.role == "user" {
        for part in &message.parts {
            if part.kind == "tool_result" {
                reading.result(part.value.get("tool_use_id"), part.value, |block| {
                    ToolOutput::new(block.get("content"), block.get("is_error").is(Kind::True))
                });
            } else {
                reading.user_part(part.value.get("text"));
            }
        }
    }
}

/// Whether a server tool is still running, in which case the API takes only results next.
pub fn awaits_server(reply: &Message<'_>) -> bool {
    let mut running = 0u32;
    for part in &reply.parts {
        match &*part.kind {
            "server_tool_use" | "mcp_tool_use" | "server_tool_call" => running += 1,
            "tool_use" if is_from_program(part.value) => return true,
            kind if kind.ends_with("_result") => running = running.saturating_sub(1),
            _ => {}
        }
    }
    running > 0
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    let content = message.content_spot();
    match message.parts.last() {
        Some(last) if last.kind == "tool_result" && placement == Placement::InsideResult => {
            match content.at(message.parts.len() - 1).get("content") {
                // Tool references and search results may not be mixed with text.
                given if given.value.is(Kind::List) && !is_open_to_text(given.value) => {
                    Place::end_of(content, TEXT_PART)
                }
                given => Place::end_of_result(given),
            }
        }
        _ => Place::end_of(content, TEXT_PART),
    }
}
