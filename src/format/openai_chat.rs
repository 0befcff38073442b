//! OpenAI Chat Completions, and the plain messages that most formats share with it.

use super::edit::{PLAIN_USER_MESSAGE, TEXT_PART};
use super::{Edit, Format, MAX_PARTS, Message, Placement, Reading, Role};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};

pub static FORMAT: Format =
    Format { name: "openai-chat", claims: |_| true, read, place, user_message: PLAIN_USER_MESSAGE };

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    match message.role {
        Keyword::User => reading.user(message),
        Keyword::Assistant => {
            for call in message.value.get("tool_calls").items(MAX_PARTS) {
                let function = call.any(&["function", "custom"]);
                reading.call(
                    CallId::given(call, "id").unwrap_or_else(|| CallId::named(function)),
                    function,
                    function.any(&["arguments", "input"]),
                );
            }
            if reading.calls.is_empty() {
                let legacy = message.value.get("function_call");
                if legacy.exists() {
                    reading.call(CallId::named(legacy), legacy, legacy.get("arguments"));
                }
            }
            reading.reply(Role::Reply, message);
        }
        Keyword::Tool | Keyword::Function => {
            reading.result(CallId::read(message.value, "tool_call_id"), message.value, |result| {
                ToolOutput::new(result.get("content"), false)
            });
        }
        _ => {}
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    match placement {
        _ if message.role == Keyword::User => Some(Edit::extend(message.content, TEXT_PART)),
        Placement::AfterResults => None,
        _ => Some(Edit::extend_content(message.value, message.content)),
    }
}
