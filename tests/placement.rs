//! Where a reminder goes in each format, and where it waits. `tests/frameworks/placement` checks
//! the same on the wire of the real provider packages.
#![cfg(not(target_arch = "wasm32"))]

use serde_json::{Value as Json, json};
use shouldertap::tap::Tap;
use shouldertap::value::Value;

fn new_tap() -> Tap {
    Tap::new((&json!({ "reminders": { "after": 2 } })).into()).unwrap()
}

/// A plan, and then `messages`. A reminder is due once they hold one reply.
fn history(messages: &Json) -> Vec<Json> {
    let todos = json!({ "todos": [{ "content": "Ship", "status": "pending" }] });
    let call = json!({ "id": "plan", "function": { "name": "TodoWrite", "arguments": todos } });
    let mut history = vec![
        json!({ "role": "user", "content": "Go." }),
        json!({ "role": "assistant", "tool_calls": [call] }),
        json!({ "role": "tool", "tool_call_id": "plan", "content": "ok" }),
    ];
    history.extend(messages.as_array().unwrap().iter().cloned());
    history
}

/// Each edit as its position and path, such as `4/output`. A new message has no path.
fn edits(tap: &mut Tap, history: &[Json], model: &str) -> Vec<String> {
    let (messages, context) = (json!(history), json!({ "model": model }));
    let edits = tap.on_pre_llm_request((&messages).into(), (&context).into()).unwrap();
    let path = |edit: &Json| {
        let keys = [&edit["position"]].into_iter().chain(edit["path"].as_array().unwrap());
        keys.map(|key| key.to_string().replace('"', "")).collect::<Vec<_>>().join("/")
    };
    edits.iter().map(|edit| path(&json!(edit))).collect()
}

#[track_caller]
fn assert_goes_to(place: &str, model: &str, step: &Json) {
    assert_eq!(edits(&mut new_tap(), &history(step), model), [place], "{step}");
}

/// Nothing is added to `step`, the next plain result takes the reminder, and a new tap agrees.
#[track_caller]
fn assert_waits(step: &Json) {
    let (mut tap, mut history) = (new_tap(), history(step));
    assert_eq!(edits(&mut tap, &history, ""), [""; 0], "{step}");
    let call = json!({ "id": "next", "function": { "name": "work" } });
    history.push(json!({ "role": "assistant", "tool_calls": [call] }));
    history.push(json!({ "role": "tool", "tool_call_id": "next", "content": "ok" }));
    let place = [format!("{}/content", history.len() - 1)];
    assert_eq!(edits(&mut tap, &history, ""), place, "{step}");
    assert_eq!(edits(&mut new_tap(), &history, ""), place, "{step}");
}

fn ai_sdk(name: &str, output: &Json, options: &Json) -> Json {
    let part = |kind: &str| json!({ "type": kind, "toolCallId": "c", "toolName": name, "output": output, "providerOptions": options });
    json!([
        { "role": "assistant", "content": [part("tool-call")] },
        { "role": "tool", "content": [part("tool-result")] },
    ])
}

fn as_json(value: &Json) -> Json {
    json!({ "type": "json", "value": value })
}

fn langchain(content: &Json, kwargs: &Json) -> Json {
    json!([
        { "type": "ai", "content": "", "tool_calls": [{ "id": "c", "name": "work" }] },
        { "type": "tool", "tool_call_id": "c", "content": content, "additional_kwargs": kwargs },
    ])
}

#[test]
fn p1_the_results_of_openais_built_in_tools_stay_as_they_are() {
    for (name, value) in [
        ("apply_patch", json!({ "status": "completed" })),
        ("computer", json!({ "output": { "type": "computer_screenshot", "fileId": "f" } })),
        ("local_shell", json!({ "output": "a.txt" })),
        ("shell", json!({ "output": [{ "stdout": "", "outcome": { "type": "timeout" } }] })),
        ("shell", json!({ "output": [] })),
        ("tool_search", json!({ "tools": [] })),
    ] {
        assert_waits(&ai_sdk(name, &as_json(&value), &Json::Null));
        assert_waits(&ai_sdk("mine", &as_json(&value), &json!({ "openai": { "itemId": "x_1" } })));
    }
}

#[test]
fn p1_a_function_with_a_json_result_is_reminded_whatever_its_name() {
    for (name, value) in [
        ("shell", json!({ "output": "a.txt" })),
        ("run", json!({ "output": ["a.txt"] })),
        ("deploy", json!({ "status": "completed" })),
        ("apply_patch", json!({ "ok": true })),
    ] {
        for options in [Json::Null, json!({ "openai": { "itemId": "fc_1" } })] {
            assert_goes_to(
                "4/content/0/output/value",
                "",
                &ai_sdk(name, &as_json(&value), &options),
            );
        }
    }
}

#[test]
fn p2_a_program_reads_its_results_untouched() {
    let caller = json!({ "type": "program" });
    let text = json!({ "type": "text", "value": "1" });
    for provider in ["anthropic", "openai", "azure"] {
        assert_waits(&ai_sdk("work", &text, &json!({ provider: { "caller": caller } })));
    }
    for (id, result) in [("call_id", "function_call_output"), ("callId", "function_call_result")] {
        for (on_call, on_result) in [(&caller, &Json::Null), (&Json::Null, &caller)] {
            assert_waits(&json!([
                { "type": "function_call", id: "c", "name": "work", "caller": on_call },
                { "type": result, id: "c", "output": "1", "caller": on_result },
            ]));
        }
    }
    let direct = json!({ "anthropic": { "caller": { "type": "direct" } } });
    assert_goes_to("4/content/0/output/value", "", &ai_sdk("work", &text, &direct));
}

#[test]
fn p3_a_screenshot_stays_a_url() {
    let kind = json!({ "type": "computer_call_output" });
    assert_waits(&langchain(&json!("https://example.com/a.png"), &kind));
    assert_waits(&langchain(&json!("data:image/png;base64,AAAA"), &json!({})));
    assert_goes_to("4/content", "", &langchain(&json!("data: 3 rows"), &json!({})));
}

#[test]
fn p4_claude_on_bedrock_gets_no_second_user_message_from_langchain() {
    let step = langchain(&json!("ok"), &json!({}));
    assert_goes_to("4/content", "us.anthropic.claude-opus-5-5-v1:0", &step);
    assert_goes_to("4", "claude-opus-5-5", &step);
}

#[test]
fn p5_a_ui_message_is_read_with_its_calls_and_results() {
    let write = |state: &str| {
        let input = json!({ "todos": [{ "content": "Ship", "status": "completed" }] });
        json!({ "type": "tool-TodoWrite", "toolCallId": "c", "state": state, "input": input })
    };
    let turn = |part: Json| {
        json!([
            { "id": "1", "role": "assistant", "parts": [{ "type": "step-start" }, part] },
            { "id": "2", "role": "user", "parts": [{ "type": "text", "text": "Go on." }] },
        ])
    };
    let work = json!({ "type": "tool-work", "toolCallId": "c", "state": "output-available" });
    assert_goes_to("4/parts", "", &turn(work));
    assert_eq!(open_after(&turn(write("output-available"))), 0);
    assert_eq!(open_after(&turn(write("output-denied"))), 1);
}

#[test]
fn a_result_of_an_unknown_shape_is_left_alone() {
    let parts = json!([{ "type": "hologram" }]);
    assert_waits(&ai_sdk("work", &json!({ "type": "hologram", "value": "1" }), &Json::Null));
    assert_waits(&ai_sdk("work", &json!({ "type": "content", "value": parts }), &Json::Null));
    assert_waits(&langchain(&parts, &json!({})));
    for (id, result) in [
        ("call_id", json!({ "type": "function_call_output", "call_id": "c", "output": parts })),
        ("callId", json!({ "type": "function_call_result", "callId": "c", "output": parts })),
        ("id", json!({ "type": "function_result", "call_id": "c", "result": parts })),
    ] {
        assert_waits(&json!([{ "type": "function_call", id: "c", "name": "work" }, result]));
    }
}

#[test]
fn search_results_get_text_after_them_and_never_among_them() {
    let found = json!({ "toolUseId": "c", "content": [{ "searchResult": {} }] });
    let step = json!([
        { "role": "assistant", "content": [{ "toolUse": { "toolUseId": "c", "name": "work" } }] },
        { "role": "user", "content": [{ "toolResult": found }] },
    ]);
    assert_goes_to("4/content", "", &step);
    assert_goes_to("4", "", &langchain(&json!([{ "type": "search_result" }]), &json!({})));
}

#[test]
fn p8_a_tool_that_google_runs_is_part_of_its_reply() {
    let step = json!([
        { "type": "google_search_call", "id": "s" },
        { "type": "google_search_result", "call_id": "s", "result": [] },
        { "type": "function_call", "id": "c", "name": "work", "arguments": {} },
        { "type": "function_result", "call_id": "c", "result": { "ok": true } },
    ]);
    assert_goes_to("6/result", "gemini-3.6-flash", &step);
}

fn open_after(step: &Json) -> usize {
    let mut tap = new_tap();
    tap.on_pre_llm_request((&json!(history(step))).into(), Value::ABSENT).unwrap();
    json!(tap.tracker.tasks())
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["status"] == "pending")
        .count()
}

#[test]
fn p8_ollamas_results_are_tied_to_their_calls_by_name() {
    let done = json!({ "todos": [{ "content": "Ship", "status": "completed" }] });
    let call = json!({ "function": { "name": "TodoWrite", "arguments": done } });
    let step = json!([
        { "role": "assistant", "content": "", "tool_calls": [call] },
        { "role": "tool", "tool_name": "TodoWrite", "content": "Error: the list is locked" },
    ]);
    assert_eq!(open_after(&step), 1);
}

#[test]
fn w1_a_result_with_a_failed_status_leaves_the_list_as_it_was() {
    let done = json!({ "todos": [{ "content": "Ship", "status": "completed" }] });
    for (status, open) in [("completed", 0), ("failed", 1)] {
        let item = json!([
            { "type": "function_call", "call_id": "c", "name": "TodoWrite", "arguments": done },
            { "type": "function_call_output", "call_id": "c", "output": "", "status": status },
        ]);
        let block = json!([
            { "role": "assistant", "content": [{ "type": "tool_use", "id": "c", "name": "TodoWrite", "input": done }] },
            { "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "c", "status": status }] },
        ]);
        assert_eq!([open_after(&item), open_after(&block)], [open; 2]);
    }
}
