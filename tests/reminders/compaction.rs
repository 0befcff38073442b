//! A history whose start was replaced by a summary, with no hook told.

use crate::support::*;

#[test]
fn r15_the_next_request_lists_the_tasks_at_once() {
    for mode in MODES {
        let mut chat = Conversation::with_reminders(json!({ "mode": mode })).planned(2);
        chat.history = ANTHROPIC.user("Summary of the work so far.");
        assert_in_order(&chat.blocks()[0], &["summarized", "Write the parser", "Test it"]);
        assert_eq!(chat.add_calls([read_file()]).restore().idle(8), [8], "{mode}");
        assert_eq!(chat.reasons("reminder"), ["compaction", "idle"], "{mode}");
    }
}

#[test]
fn a_snapshot_carries_the_tasks_through_it() {
    let mut chat = Conversation::default().planned(1);
    chat.restore().history = ANTHROPIC.user("A summary.");
    assert_in_order(&chat.blocks()[0], &["#2 [pending] Test it"]);
}

#[test]
fn the_calls_in_a_kept_tail_are_not_applied_again() {
    let mut chat = Conversation::default();
    chat.step([call("todo", json!({ "action": "add", "text": "A" })).output("Added todo #1: A")]);
    chat.step([call("todo", json!({ "action": "toggle", "id": 1 }))]).request();
    chat.history.splice(..3, ANTHROPIC.user("Summary."));
    assert_eq!(chat.tasks(), ["1:A:completed"]);
    assert!(blocks_in(&chat.sent).is_empty());
}

#[test]
fn two_long_summaries_that_differ_in_one_character_are_two_compactions() {
    let mut chat = Conversation::default().planned(1);
    for middle in ["x", "y"] {
        chat.history = ANTHROPIC.user(&["a".repeat(9001), "a".repeat(9000)].join(middle));
        assert_eq!(chat.blocks().len(), 1);
    }
    assert_eq!(chat.reasons("history"), ["compaction", "compaction"]);
}

#[test]
fn a_summary_with_our_reminder_on_it_can_be_fed_back_in() {
    let mut chat = Conversation::default().planned(1);
    chat.history = ANTHROPIC.user("Summary.");
    let sent = chat.request();
    assert_eq!(chat.send(&sent), sent);
    assert_eq!(chat.reasons("history"), ["compaction"]);
}

#[test]
fn pis_own_summary_message_takes_the_reminder() {
    let mut chat = Conversation::new(&PI, json!({})).planned(1);
    chat.history = vec![json!({ "role": "compactionSummary", "summary": "So far." })];
    let sent = chat.request();
    assert!(sent[0]["summary"].as_str().unwrap().starts_with("So far.\n\n<system-reminder>"));
}
