//! The Vercel AI SDK: the prompt that middleware sees, and `ModelMessage`.

use super::ai_sdk_output::{is_for_claude_alone, is_programmatic, takes_text};
use super::place::TEXT_PART;
use super::{Format, Message, Place, Placement, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::{Kind, Value};

pub static FORMAT: Format = Format {
    name: "ai-sdk",
    claims: |message| message.has_part(&["tool-call", "tool-result", "tool-approval-response"]),
    read,
    place,
    user_message: r#"{"role":"user","content":[{"type":"text","text":"$"}]}"#,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let is_reply = message.role == "assistant";
    let mut running_at_provider = 0u32;
    for part in &message.parts {
        let value = part.value;
        match &*part.kind {
            "tool-call" if value.get("providerExecuted").is(Kind::True) => running_at_provider += 1,
            "tool-call" => {
                reading.call(value.get("toolCallId"), value.word("toolName"), value.get("input"));
                reading.blocks_text |= is_programmatic(value);
            }
            "tool-result" if is_reply => {
                running_at_provider = running_at_provider.saturating_sub(1)
            }
            "tool-result" => {
                reading.result(value.get("toolCallId"), value, output);
                // A block goes into the last result.
                reading.blocks_text = is_programmatic(value) || !takes_text(value);
            }
            _ => {}
        }
    }
    if is_reply {
        reading.blocks_text |= running_at_provider > 0;
        reading.reply(Role::Reply, message);
    }
}

fn output(part: Value<'_>) -> ToolOutput<'_> {
    let output = part.get("output");
    let failed = matches!(&*output.word("type"), "error-text" | "error-json" | "execution-denied");
    ToolOutput::new(output.get("value"), failed)
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    let last = message.parts.iter().rposition(|part| part.kind == "tool-result");
    let Some(last) = last.filter(|_| placement != Placement::AfterResults) else {
        return Place::NewMessage;
    };
    let output = message.content_spot().at(last).get("output");
    match &*output.value.word("type") {
        // Providers send a JSON output as JSON text anyway.
        "json" => Place::Json(output.get("value"), Some("text")),
        "error-json" => Place::Json(output.get("value"), Some("error-text")),
        "execution-denied" => match output.get("reason") {
            reason if reason.value.is(Kind::Text) => Place::Text(reason),
            reason => Place::Json(reason, None),
        },
        "content" if is_for_claude_alone(output.value.get("value")) => Place::NewMessage,
        _ => Place::end_of(output.get("value"), TEXT_PART),
    }
}
