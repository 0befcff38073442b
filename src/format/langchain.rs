//! LangChain's message classes.

use super::place::{PLAIN_USER_MESSAGE, TEXT_PART};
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
            reading.blocks_text = anthropic::awaits_server(message);
            reading.reply(Role::Reply, message);
        }
        "tool" => {
            reading.result(message.value.get("tool_call_id"), message.value, |result| {
                ToolOutput::new(result.get("content"), result.word("status") == "error")
            });
            reading.blocks_text = !message.has_content();
        }
        _ => {}
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    if message.kind != "human" && placement == Placement::AfterResults {
        return Place::NewMessage;
    }
    Place::end_of(message.content_spot(), TEXT_PART)
}
