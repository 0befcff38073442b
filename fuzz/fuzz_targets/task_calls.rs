//! Task arguments and results in any dialect and format. Each line of the input is one message,
//! or one bare call, and a request follows each.
#![no_main]

use serde_json::{Value as Json, json};
use shouldertap::tap::Tap;
use shouldertap::value::Value;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let options = json!({ "reminders": { "after": 1, "cooldown": 1 } });
    let mut tap = Tap::new((&options).into()).unwrap();
    let mut history = Vec::new();
    for line in input.lines().take(24) {
        match serde_json::from_str::<Json>(line) {
            Ok(call) if call.get("input").is_some() => {
                drop(tap.on_tool_call((&call).into(), Value::ABSENT))
            }
            Ok(message) => history.push(message),
            // What is no JSON slides the window or rewinds.
            Err(_) if line.len() % 2 == 0 => drop(history.drain(..history.len().min(1))),
            Err(_) => drop(history.pop()),
        }
        let messages = json!(history);
        tap.on_pre_llm_request((&messages).into(), Value::ABSENT).unwrap();
        tap.on_stop((&messages).into(), Value::ABSENT).unwrap();
    }
    let restored = Tap::new((&json!({ "snapshot": tap.snapshot() })).into()).unwrap();
    assert_eq!(restored.tracker.tasks(), tap.tracker.tasks());
});
