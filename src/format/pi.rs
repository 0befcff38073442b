//! The messages of pi's agent.

use super::edit::TEXT_PART;
use super::{Edit, Format, Message, Placement, Reading, Role};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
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
    match message.role {
        Keyword::PiResult | Keyword::CompactionSummary | Keyword::BranchSummary => true,
        Keyword::Assistant if message.content.is(Kind::List) => {
            message.has_part(|kind| kind == Keyword::PiCall)
                || message.value.get("stopReason").exists()
        }
        _ => false,
    }
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    match message.role {
        Keyword::Assistant => {
            for part in message.parts.iter().filter(|part| part.kind == Keyword::PiCall) {
                reading.call(
                    CallId::read(part.value, "id"),
                    part.value,
                    part.value.get("arguments"),
                );
            }
            reading.reply(Role::Reply, message);
        }
        Keyword::PiResult => {
            reading.result(CallId::read(message.value, "toolCallId"), message.value, |result| {
                ToolOutput {
                    content: result.get("content"),
                    details: result.get("details"),
                    is_error: result.get("isError").is(Kind::True),
                }
            })
        }
        _ => {
            (reading.role, reading.text) = (Role::Input, message.value.get("summary"));
            reading.sealed = !reading.text.is(Kind::Text);
        }
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    match placement {
        _ if message.role != Keyword::PiResult => {
            Some(Edit::extend(message.value.get("summary"), TEXT_PART))
        }
        Placement::AfterResults => None,
        _ => Some(Edit::extend_content(message.value, message.content)),
    }
}
