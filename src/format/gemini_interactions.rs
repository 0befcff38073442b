//! The steps of Gemini's Interactions API. The calls of tools that Google runs look like those of
//! OpenAI Responses, and are read there.

use super::place::{TEXT_PART, is_open_to_text};
use super::{Format, Message, Place, Placement, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::Kind;

pub static FORMAT: Format = Format {
    name: "gemini-interactions",
    claims,
    read,
    place,
    user_message: r#"{"type":"user_input","content":[{"type":"text","text":"$"}]}"#,
};

fn claims(message: &Message<'_>) -> bool {
    let step = message.value;
    match &*message.kind {
        "user_input" | "model_output" | "thought" | "system_input" => true,
        // OpenAI's `function_call` has a `call_id` beside its own `id`.
        "function_call" => step.get("id").exists() && !step.any(&["call_id", "callId"]).exists(),
        kind => {
            kind.ends_with("_result")
                && !kind.ends_with("_call_result")
                && step.get("call_id").exists()
        }
    }
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let step = message.value;
    match &*message.kind {
        "system_input" => reading.role = Role::Aside,
        "user_input" => {
            reading.role = Role::Aside;
            reading.user(message);
        }
        "model_output" => reading.reply(Role::ReplyItem, message),
        "function_call" => {
            reading.call(step.get("id"), step.word("name"), step.get("arguments"));
            reading.role = Role::ReplyItem;
        }
        "function_result" => {
            reading.result(step.get("call_id"), step, |step| {
                ToolOutput::new(step.get("result"), step.get("is_error").is(Kind::True))
            });
            let result = step.get("result");
            reading.blocks_text = result.is(Kind::List) && !is_open_to_text(result);
        }
        // A thought, or the result of a tool that Google ran within the reply.
        _ => (reading.role, reading.text) = (Role::ReplyItem, step.any(&["call_id", "signature"])),
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    match placement {
        _ if message.kind == "user_input" => Place::end_of(message.content_spot(), TEXT_PART),
        Placement::AfterResults => Place::NewMessage,
        _ => Place::end_of_result(message.spot().get("result")),
    }
}
