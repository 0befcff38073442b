//! The Vercel AI SDK: the prompt that middleware sees, and `ModelMessage`.

use super::place::{TEXT_PART, is_from_program, is_open_to_text};
use super::{Format, MAX_PARTS, Message, Place, Placement, Reading, Role};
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

/// Whether a `tool-result` part stays what it is for every provider once text is added.
///
/// A provider package turns the results of its built-in tools into typed items, which take no text.
/// Until then they look much like any function's.
fn takes_text(result: Value<'_>) -> bool {
    let output = result.get("output");
    let value = output.get("value");
    match &*output.word("type") {
        "text" | "error-text" => value.is(Kind::Text),
        "error-json" => true,
        "json" => !is_typed_for_openai(result, value) && !is_googles_own(result),
        "content" => is_open_to_text(value) || is_for_claude_alone(value),
        // OpenAI's package leaves out the denial of a tool that the provider would have run.
        "execution-denied" => !options(output, &["openai"]).get("approvalId").exists(),
        _ => false,
    }
}

/// Whether a call, or its result, belongs to a program that the provider runs.
fn is_programmatic(part: Value<'_>) -> bool {
    ["anthropic", "openai", "azure"]
        .iter()
        .any(|provider| is_from_program(options(part, &[provider])))
}

/// Whether a result holds tool references, which take no text beside them. Claude takes the
/// reminder after such results.
fn is_for_claude_alone(content: Value<'_>) -> bool {
    let mut parts = content.items(MAX_PARTS);
    parts.any(|part| part.word("type") == "custom" && options(part, &["anthropic"]).exists())
}

fn options<'a>(part: Value<'a>, providers: &[&'static str]) -> Value<'a> {
    part.get("providerOptions").any(providers)
}

fn is_googles_own(result: Value<'_>) -> bool {
    options(result, &["google", "vertex"]).get("serverToolCallId").exists()
}

fn is_typed_for_openai(result: Value<'_>, value: Value<'_>) -> bool {
    // The user names a built-in tool as they like, but its item never has a function's id.
    let item = options(result, &["openai", "azure"]).word("itemId");
    let is_built_in = |name: &str| {
        result.word("toolName") == name || !(item.is_empty() || item.starts_with("fc"))
    };
    let output = value.get("output");
    let is_shell =
        output.is(Kind::List) && (output.at(0).get("outcome").exists() || is_built_in("shell"));
    let is_screenshot = output.word("type") == "computer_screenshot";
    let is_local_shell = output.is(Kind::Text) && is_built_in("local_shell");
    let is_patch =
        matches!(&*value.word("status"), "completed" | "failed") && is_built_in("apply_patch");
    let is_search = value.get("tools").is(Kind::List) && is_built_in("tool_search");
    is_shell || is_screenshot || is_local_shell || is_patch || is_search
}
