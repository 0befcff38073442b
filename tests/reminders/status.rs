//! What the host can see of the counters.

use crate::support::*;

#[test]
fn the_status_counts_down_to_the_next_reminder() {
    assert_eq!(Conversation::default().tap.tracker.standing().due_in, None);
    let mut chat = Conversation::default().planned(3);
    let status = chat.tap.tracker.standing();
    assert_eq!((status.requests, status.idle, status.due_in), (4, 3, Some(5)));
    chat.report(todo_write(&[("Ship", "pending")]).bare());
    assert_eq!(chat.tap.tracker.standing().due_in, Some(8));
}

#[test]
fn an_event_tells_of_each_reminder_once_with_its_size() {
    let mut chat = Conversation::default().planned(7);
    let chars = chat.blocks()[0].encode_utf16().count();
    chat.request();
    let tasks = json!([
        { "id": "1", "subject": "Write the parser", "status": "in_progress" },
        { "id": "2", "subject": "Test it", "status": "pending" },
    ]);
    let expected = json!([
        { "type": "task-write", "request": 1, "tool": "TodoWrite", "tasks": tasks },
        { "type": "reminder", "reason": "idle", "chars": chars, "request": 9, "open": 2 },
    ]);
    assert_eq!(json!(chat.events()), expected);
}
