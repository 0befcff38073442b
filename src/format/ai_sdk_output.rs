//! Which of the AI SDK's tool results can take text. A provider package turns the results of its
//! built-in tools into typed items, and they look much like any function's until then.

use super::MAX_PARTS;
use super::place::{is_from_program, is_open_to_text};
use crate::value::{Kind, Value};

/// Whether a `tool-result` part stays what it is for every provider once text is added.
pub fn takes_text(result: Value<'_>) -> bool {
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
pub fn is_programmatic(part: Value<'_>) -> bool {
    ["anthropic", "openai", "azure"]
        .iter()
        .any(|provider| is_from_program(options(part, &[provider])))
}

/// Tool references, which take no text beside them. Claude takes it after the results.
pub fn is_for_claude_alone(content: Value<'_>) -> bool {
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
