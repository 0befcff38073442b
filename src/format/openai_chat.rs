//! OpenAI Chat Completions, and the plain messages that most formats share with it.

use super::place::{PLAIN_USER_MESSAGE, TEXT_PART};
use super::{Format, MAX_PARTS, Message, Place, Placement, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::Value;

pub static FORMAT: Format =
    Format { name: "openai-chat", claims: |_| true, read, place, user_message: PLAIN_USER_MESSAGE };

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    match &*message.role {
        "user" => reading.user(message),
        "assistant" => {
            for call in message.value.get("tool_calls").items(MAX_PARTS) {
                let function = call.any(&["function", "custom"]);
                let input = function.any(&["arguments", "input"]);
                reading.call(call.get("id"), function.word("name"), input);
            }
            if reading.calls.is_empty() {
                let legacy = message.value.get("function_call");
                if legacy.exists() {
                    reading.call(Value::ABSENT, legacy.word("name"), legacy.get("arguments"));
                }
            }
            reading.reply(Role::Reply, message);
        }
        "tool" | "function" => {
            reading.result(message.value.get("tool_call_id"), message.value, |result| {
                ToolOutput::new(result.get("content"), false)
            });
        }
        _ => {}
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    match placement {
        _ if message.role == "user" => Place::end_of(message.content_spot(), TEXT_PART),
        Placement::AfterResults => Place::NewMessage,
        _ => Place::end_of_result(message.content_spot()),
    }
}
