//! The Vercel AI SDK: the prompt that middleware sees, and `ModelMessage`.

use super::edit::TEXT_PART;
use super::{Call, Edit, Format, Message, Placement, Reading, Role};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
use crate::value::{Kind, Value};

pub static FORMAT: Format = Format {
    name: "ai-sdk",
    claims: |message| {
        message.has_part(|kind| {
            matches!(kind, Keyword::AiSdkCall | Keyword::AiSdkResult | Keyword::AiSdkApproval)
        })
    },
    read,
    place,
    user_message: r#"{"role":"user","content":[{"type":"text","text":"$"}]}"#,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let is_reply = message.role == Keyword::Assistant;
    let mut running_at_provider = 0u32;
    for part in &message.parts {
        let value = part.value;
        match part.kind {
            Keyword::AiSdkCall if value.get("providerExecuted").is(Kind::True) => {
                running_at_provider += 1
            }
            Keyword::AiSdkCall => {
                let id = CallId::read(value, "toolCallId");
                reading.calls.push(Call::new(id, value, "toolName", value.get("input")));
            }
            Keyword::AiSdkResult if is_reply => {
                running_at_provider = running_at_provider.saturating_sub(1)
            }
            Keyword::AiSdkResult => {
                reading.result(CallId::read(value, "toolCallId"), value, output)
            }
            _ => {}
        }
    }
    if is_reply {
        reading.sealed = running_at_provider > 0;
        reading.reply(Role::Reply, message);
    }
}

fn output(part: Value<'_>) -> ToolOutput<'_> {
    let output = part.get("output");
    let failed = matches!(&*output.word("type"), "error-text" | "error-json" | "execution-denied");
    ToolOutput::new(output.get("value"), failed)
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    let last = message.parts.iter().rfind(|part| part.kind == Keyword::AiSdkResult);
    let record = last.filter(|_| placement != Placement::AfterResults)?.value.get("output");
    let (value, reason) = (record.get("value"), record.get("reason"));
    // Providers send a JSON output as JSON text anyway.
    let as_text = |fields| Edit::Set { record, fields, json_before: value };
    Some(match &*record.word("type") {
        "json" => as_text(r#"{"type":"text","value":"$"}"#),
        "error-json" => as_text(r#"{"type":"error-text","value":"$"}"#),
        "execution-denied" if reason.is(Kind::Text) => Edit::Append(reason),
        "execution-denied" => as_text(r#"{"reason":"$"}"#),
        _ => Edit::extend(value, TEXT_PART),
    })
}
