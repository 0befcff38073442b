//! Anthropic Messages.

use super::edit::{PLAIN_USER_MESSAGE, TEXT_PART};
use super::{Edit, Format, Message, Placement, Reading, Role};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
use crate::value::Kind;

pub static FORMAT: Format = Format {
    name: "anthropic",
    claims: |message| {
        message.has_part(|kind| {
            matches!(
                kind,
                Keyword::ToolUse
                    | Keyword::ToolResult
                    | Keyword::ServerToolUse
                    | Keyword::McpToolUse
            )
        })
    },
    read,
    place,
    user_message: PLAIN_USER_MESSAGE,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    if message.role == Keyword::Assistant {
        for part in message.parts.iter().filter(|part| part.kind == Keyword::ToolUse) {
            reading.call(CallId::read(part.value, "id"), part.value, part.value.get("input"));
        }
        reading.sealed = awaits_server(message);
        reading.reply(Role::Reply, message);
    } else if message.role == Keyword::User {
        for part in &message.parts {
            if part.kind == Keyword::ToolResult {
                reading.result(CallId::read(part.value, "tool_use_id"), part.value, |block| {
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
        match part.kind {
            Keyword::ServerToolUse | Keyword::McpToolUse | Keyword::ServerToolCall => running += 1,
            Keyword::ToolUse
                if !matches!(&*part.value.get("caller").word("type"), "" | "direct") =>
            {
                return true;
            }
            kind if kind.is_result() => running = running.saturating_sub(1),
            _ => {}
        }
    }
    running > 0
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    Some(match message.parts.last() {
        Some(last) if last.kind == Keyword::ToolResult && placement == Placement::InsideResult => {
            Edit::extend_content(last.value, last.value.get("content"))
        }
        _ => Edit::extend(message.content, TEXT_PART),
    })
}
