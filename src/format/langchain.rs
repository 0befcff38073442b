//! LangChain's message classes.

use super::edit::{PLAIN_USER_MESSAGE, TEXT_PART};
use super::{Edit, Format, MAX_PARTS, Message, Placement, Reading, Role, anthropic};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};

pub static FORMAT: Format = Format {
    name: "langchain",
    claims: |message| {
        matches!(message.kind, Keyword::Human | Keyword::Ai | Keyword::Tool | Keyword::System)
    },
    read,
    place,
    user_message: PLAIN_USER_MESSAGE,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    match message.kind {
        Keyword::Human => reading.user(message),
        Keyword::Ai => {
            for call in message.value.get("tool_calls").items(MAX_PARTS) {
                reading.call(CallId::read(call, "id"), call, call.get("args"));
            }
            reading.sealed = anthropic::awaits_server(message);
            reading.reply(Role::Reply, message);
        }
        Keyword::Tool => {
            reading.result(CallId::read(message.value, "tool_call_id"), message.value, |result| {
                ToolOutput::new(result.get("content"), result.word("status") == "error")
            });
            reading.sealed = !message.has_content();
        }
        _ => {}
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    (message.kind == Keyword::Human || placement != Placement::AfterResults)
        .then(|| Edit::extend(message.content, TEXT_PART))
}
