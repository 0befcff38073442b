//! Where in the request a reminder goes. `$` stands for the block.

use crate::support::*;

/// A conversation whose next request is due a reminder once one more reply is added.
fn almost_due(format: &'static Format) -> Conversation {
    Conversation::new(format, json!({ "reminders": { "after": 2 } })).planned(0)
}

fn placed(placement: &str, format: &'static Format) -> Conversation {
    let reminders = json!({ "after": 2, "placement": placement });
    Conversation::new(format, json!({ "reminders": reminders })).planned(0)
}

/// The messages of the request from the history's last one on.
fn ending(chat: &mut Conversation) -> Json {
    let [block] = chat.blocks().try_into().unwrap();
    let quoted = json!(block).to_string();
    let tail = json!(chat.sent[chat.history.len() - 1..]).to_string();
    serde_json::from_str(&tail.replace(quoted.trim_matches('"'), "$")).unwrap()
}

/// The ending after calls `a` and `b`, of which the second gave `output`.
fn after_output(mut chat: Conversation, model: Option<&str>, output: Json) -> Json {
    chat.context = json!({ "model": model });
    ending(chat.add_calls([read_file().id("a"), read_file().id("b").output(output)]))
}

fn after_results(format: &'static Format, model: Option<&str>) -> Json {
    after_output(almost_due(format), model, json!("ok"))
}

fn text(text: &str) -> Json {
    json!({ "type": "text", "text": text })
}

#[test]
fn r10_anthropic_gets_a_text_block_after_all_results() {
    let result = |id| json!({ "type": "tool_result", "tool_use_id": id, "content": "ok" });
    let message = json!({ "role": "user", "content": [result("a"), result("b"), text("$")] });
    assert_eq!(after_results(&ANTHROPIC, None), json!([message]));
}

#[test]
fn r12_mistral_qwen_and_deepseek_get_it_in_the_last_tool_message_as_a_string() {
    let models = ["mistral-large", "Qwen/Qwen3-32B", "deepseek-chat", "Qwen3-Claude-Opus-distill"];
    for model in models.map(Some).into_iter().chain([None]) {
        let message = json!({ "role": "tool", "tool_call_id": "b", "content": "ok\n\n$" });
        assert_eq!(after_results(&OPENAI_CHAT, model), json!([message]), "{model:?}");
    }
}

#[test]
fn claude_behind_a_gateway_gets_a_user_message_in_the_shape_of_the_format() {
    for (format, message) in [
        (&OPENAI_CHAT, json!({ "role": "user", "content": "$" })),
        (&OPENAI_RESPONSES, json!({ "role": "user", "content": "$" })),
        (&AI_SDK, json!({ "role": "user", "content": [text("$")] })),
        (&PI, json!({ "role": "user", "content": [text("$")], "timestamp": 0 })),
        (&LANGCHAIN, json!({ "type": "human", "content": "$" })),
    ] {
        let ending = after_results(format, Some("anthropic/claude-sonnet-5-5"));
        assert_eq!(ending.as_array().unwrap()[1..], [message], "{format}");
    }
}

#[test]
fn claude_on_bedrock_gets_a_text_block_after_the_results() {
    let ending = after_results(&BEDROCK, Some("us.anthropic.claude-opus-5-5-v1:0"));
    assert_eq!(ending[0]["content"][2], json!({ "text": "$" }));
}

#[test]
fn another_model_behind_anthropics_format_gets_it_inside_the_last_result() {
    assert_eq!(after_results(&ANTHROPIC, Some("kimi-k2"))[0]["content"][1]["content"], "ok\n\n$");
}

#[test]
fn the_option_overrides_the_model() {
    let inside =
        after_output(placed("inside-result", &ANTHROPIC), Some("claude-haiku-4-5"), json!("ok"));
    assert_eq!(inside[0]["content"][1]["content"], "ok\n\n$");
    let after = after_output(placed("after-results", &OPENAI_CHAT), Some("gpt-5"), json!("ok"));
    assert_eq!(after[1]["role"], "user");
}

#[test]
fn the_other_formats_get_it_at_the_end_of_the_last_result() {
    for (format, place, expected) in [
        (&OPENAI_RESPONSES, "/0/output", json!("ok\n\n$")),
        (&OPENAI_AGENTS, "/0/output", text("ok\n\n$")),
        (&LANGCHAIN, "/0/content", json!("ok\n\n$")),
        (&PI, "/0/content", json!([text("ok"), text("$")])),
        (&AI_SDK, "/0/content/1/output", json!({ "type": "text", "value": "ok\n\n$" })),
        (&GEMINI, "/0/parts/1/functionResponse/response", json!({ "output": "ok\n\n$" })),
        (&BEDROCK, "/0/content/1/toolResult/content", json!([{ "text": "ok" }, { "text": "$" }])),
    ] {
        assert_eq!(after_results(format, None).pointer(place), Some(&expected), "{format}");
    }
}

#[test]
fn a_json_result_becomes_text_in_the_ai_sdk_and_gets_a_field_in_gemini() {
    let after_json = |format| after_output(almost_due(format), None, json!({ "n": 1 }));
    let output = json!({ "type": "text", "value": "{\"n\":1}\n\n$" });
    assert_eq!(after_json(&AI_SDK)[0]["content"][1]["output"], output);
    let response = json!({ "output": { "n": 1 }, "reminder": "$" });
    assert_eq!(after_json(&GEMINI)[0]["parts"][1]["functionResponse"]["response"], response);
}

#[test]
fn on_the_persons_message_a_string_stays_a_string_and_parts_get_a_part() {
    for (format, place, expected) in [
        (&OPENAI_CHAT, "/0/content", json!("Go on\n\n$")),
        (&LANGCHAIN, "/0/content", json!("Go on\n\n$")),
        (&AI_SDK, "/0/content", json!([text("Go on"), text("$")])),
        (&OPENAI_RESPONSES, "/0/content/1", json!({ "type": "input_text", "text": "$" })),
        (&GEMINI, "/0/parts", json!([{ "text": "Go on" }, { "text": "$" }])),
        (&BEDROCK, "/0/content", json!([{ "text": "Go on" }, { "text": "$" }])),
    ] {
        let ending = ending(almost_due(format).add_reply("Done?").user("Go on"));
        assert_eq!(ending.pointer(place), Some(&expected), "{format}");
    }
}

#[test]
fn the_tests_build_messages_for_every_format_that_the_core_reads() {
    let context = json!({ "format": "unknown" });
    let error = shouldertap::reminder::Context::new((&context).into()).err().unwrap();
    let mut read: Vec<_> = error.message.split_once("one of ").unwrap().1.split(", ").collect();
    // It has no message for each step, as these scenarios need. tests/placement.rs covers it.
    read.retain(|name| *name != "ai-sdk-ui");
    let mut built = FORMATS.map(|format| format.name);
    read.sort();
    built.sort();
    assert_eq!(read, built);
}
