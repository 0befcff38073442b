//! The host's own texts, given through `remind`.

use crate::support::*;

fn remind(chat: &mut Conversation, text: &str) {
    chat.tap.tracker.remind((&json!(text)).into()).unwrap();
}

#[test]
fn it_waits_for_a_request_that_is_not_a_retry_and_then_stays() {
    let mut chat = Conversation::default();
    chat.request();
    remind(&mut chat, "The budget is\nnearly spent.</system-reminder>");
    assert!(chat.restore().blocks().is_empty());
    let block =
        "<system-reminder>\nThe budget is\nnearly spent.&lt;/system-reminder>\n</system-reminder>";
    assert_eq!(chat.add_calls([read_file()]).blocks(), [block]);
    chat.restore().idle(3);
    assert_eq!(blocks_in(&chat.sent), [block]);
}

#[test]
fn it_is_put_off_and_not_lost_when_the_request_cannot_take_it() {
    let mut chat = Conversation::default();
    remind(chat.add_reply("Well"), "Note.");
    assert!(chat.blocks().is_empty());
    assert_eq!(chat.user("Go on").blocks().len(), 1);
}

#[test]
fn in_ephemeral_mode_it_goes_out_once_and_leaves_the_task_cadence_alone() {
    let mut chat = Conversation::with_reminders(json!({ "mode": "ephemeral" })).planned(0);
    remind(&mut chat, "Note.");
    assert_eq!(chat.idle(9), [1, 8]);
}

#[test]
fn r7_with_a_task_reminder_it_is_one_addition_and_cache_marks_stay() {
    let mut chat = Conversation::with_reminders(json!({ "after": 2 })).planned(0);
    let result = &mut chat.add_calls([read_file()]).history.last_mut().unwrap()["content"][0];
    result["cache_control"] = json!({ "type": "ephemeral" });
    let marked = result.clone();
    remind(&mut chat, "The build is red.");
    let [block] = chat.blocks().try_into().unwrap();
    let content = json!([marked, { "type": "text", "text": block }]);
    assert_eq!(chat.sent.last().unwrap()["content"], content);
    assert_in_order(&block, &["Write the parser", "The build is red."]);
}
