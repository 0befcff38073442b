//! Requests that are due a reminder and cannot take one.

use crate::support::*;

/// A conversation whose next request is due a reminder once one more reply is added.
fn almost_due(format: &'static Format) -> Conversation {
    Conversation::new(format, json!({ "reminders": { "after": 2 } })).planned(0)
}

#[test]
fn r10_with_a_result_missing_it_is_put_off_and_the_cooldown_is_unspent() {
    for format in FORMATS {
        let mut chat = almost_due(format);
        let calls = [read_file().id("a"), read_file().id("b")];
        chat.add(format.ask(&calls)).add(format.answer(&calls[..1]));
        assert!(chat.blocks().is_empty(), "{format}");
        assert_eq!(chat.reasons("reminder-held"), ["unanswered-call"], "{format}");
        assert_eq!(chat.add_calls([read_file()]).blocks().len(), 1, "{format}");
    }
}

#[test]
fn r11_nothing_is_added_after_the_assistants_message() {
    let mut chat = almost_due(&ANTHROPIC);
    let sent = chat.add_calls([read_file()]).add_reply("So").request();
    assert_eq!(sent[chat.history.len() - 1..], ANTHROPIC.say("So"));
}

#[test]
fn r11_nothing_is_added_while_a_server_tool_is_pending() {
    let blocks_after = |content: Json| {
        let mut chat = almost_due(&ANTHROPIC);
        chat.add([json!({ "role": "assistant", "content": content })]);
        chat.add(ANTHROPIC.answer(&[read_file().id("a")])).blocks().len()
    };
    let read = json!({ "type": "tool_use", "id": "a", "name": "Read", "input": {} });
    let read_by = |caller: &str| {
        let mut read = read.clone();
        read["caller"] = json!({ "type": caller });
        read
    };
    let search = json!({ "type": "server_tool_use", "id": "s", "name": "web_search", "input": {} });
    let found = json!({ "type": "web_search_tool_result", "tool_use_id": "s", "content": [] });
    assert_eq!(blocks_after(json!([search, read])), 0);
    assert_eq!(blocks_after(json!([read_by("code_execution_20250825")])), 0);
    assert_eq!(blocks_after(json!([search, found, read_by("direct")])), 1);
}

#[test]
fn r11_nothing_is_added_to_an_output_that_cannot_hold_text() {
    let output = json!({ "type": "computer_screenshot" });
    let screenshot = [
        json!({ "type": "computer_call", "call_id": "c", "action": {} }),
        json!({ "type": "computer_call_output", "call_id": "c", "output": output }),
    ];
    assert!(almost_due(&OPENAI_RESPONSES).add(screenshot).blocks().is_empty());
}

#[test]
fn the_host_can_hold_a_request_and_the_past_stays_as_it_was_sent() {
    let mut chat = Conversation::default().planned(7);
    let held = chat.request_with(json!({ "hold": true }));
    assert!(blocks_in(&held).is_empty());
    assert_eq!(chat.add_calls([read_file()]).restore().blocks().len(), 1);
    assert!(chat.sent.starts_with(&held));
}
