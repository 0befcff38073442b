//! A history that was cut back or edited, and still starts with the same message.

use crate::support::*;

#[test]
fn a_shorter_history_is_a_rewind() {
    let mut chat = Conversation::default().planned(20);
    chat.write(&[("Later", "pending")]).request();
    chat.history.truncate(21);
    assert_eq!(chat.request(), chat.fresh());
    assert_eq!(chat.tasks_now().len(), 2);
    assert_eq!(chat.reasons("history"), ["rewind"]);
}

#[test]
fn a_different_ending_is_a_branch_even_under_the_same_call_ids() {
    let mut chat = Conversation::default().planned(3);
    chat.step([todo_write(&[("One", "pending")]).id("same")]).request();
    chat.history.truncate(chat.history.len() - 2);
    chat.add_calls([todo_write(&[("Other", "pending")]).id("same")]);
    assert_eq!(chat.tasks(), ["1:Other:pending"]);
}

#[test]
fn changed_system_messages_are_no_rewind() {
    let mut chat = Conversation::new(&OPENAI_CHAT, json!({})).planned(9);
    chat.history[0] = json!({ "role": "system", "content": "Noon." });
    chat.history.insert(1, json!({ "role": "developer", "content": "Hi" }));
    assert_eq!(chat.request(), chat.fresh());
    assert!(chat.reasons("history").is_empty());
}

#[test]
fn pruned_output_and_moved_cache_marks_are_no_rewind() {
    let mut chat = Conversation::default();
    chat.step([task_create("A", 9)]).idle(10);
    let before = blocks_in(&chat.sent);
    for content in chat.history.iter_mut().map(|message| &mut message["content"]) {
        if content.is_string() {
            *content = json!([{ "type": "text", "text": content }]);
        } else if content[0]["type"] == "tool_result" {
            (content[0]["content"], content[0]["cache_control"]) = (json!([]), json!({}));
        }
    }
    assert_eq!(chat.restore().blocks(), before);
    assert_in_order(&chat.sent[16].to_string(), &["#9"]);
    assert!(chat.reasons("history").is_empty());
}
