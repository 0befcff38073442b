//! A sticky reminder stays where it was sent, so that the prompt cache holds.

use crate::support::*;

fn in_each_format_and_model() -> impl Iterator<Item = Conversation> {
    FORMATS.into_iter().flat_map(|format| {
        [None, Some("claude-opus-5-5"), Some("qwen3-32b")].map(|model| {
            Conversation::new(format, json!({})).in_context(json!({ "model": model })).planned(0)
        })
    })
}

#[test]
fn r8_r19_each_request_starts_the_next_from_one_tap_or_a_new_one_each_time() {
    for mut chat in in_each_format_and_model() {
        let case = format!("{} {}", chat.format, chat.context);
        for step in 0..30 {
            let before = chat.sent.clone();
            assert!(chat.request().starts_with(&before), "{case}, step {step}");
            assert_eq!(chat.fresh(), chat.sent, "{case}, step {step}");
            let output = if step % 2 == 1 { json!("text") } else { json!({ "json": step }) };
            chat.add_calls([read_file().output(output)]);
        }
        assert_eq!(blocks_in(&chat.sent).len(), 2, "{case}");
    }
}

#[test]
fn r6_a_retry_gives_the_same_and_our_output_fed_back_in_is_left_as_it_is() {
    for mut chat in in_each_format_and_model() {
        let case = format!("{} {}", chat.format, chat.context);
        chat.idle(15);
        let sent = json!(chat.request());
        assert_eq!(json!(chat.request()), sent, "{case}");
        for tap in [&mut chat.tap, &mut new_tap(&json!({})).unwrap()] {
            let edits = tap.on_pre_llm_request((&sent).into(), (&chat.context).into());
            assert_eq!(edits.unwrap(), [], "{case}");
        }
        assert_eq!(chat.idle(17), [17], "{case}");
        assert_eq!(chat.reasons("reminder"), ["idle"; 3], "{case}");
    }
}

#[test]
fn a_hint_kept_in_the_history_is_left_out_and_not_counted() {
    let [mut chat, mut clean] = [(); 2].map(|()| Conversation::default().planned(0));
    let hint = json!({ "role": "assistant", "content": "Worth saving?", "hint": { "id": "h1" } });
    for step in 0..10 {
        if step % 3 == 1 {
            chat.add([hint.clone()]);
        }
        assert_eq!(chat.step([read_file()]).sent, clean.step([read_file()]).sent);
    }
    assert_eq!(chat.request_with(json!({ "agent": "sub" })), clean.history);
    chat.history.remove(chat.history.iter().position(|message| *message == hint).unwrap());
    assert_eq!(chat.request(), clean.request());
}
