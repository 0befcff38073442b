//! The list in the host's own store, given through `setTasks`.

use shouldertap::error::{Code, Result};

use crate::support::*;

fn ship() -> Json {
    json!({ "id": "s", "subject": "Ship", "status": "pending" })
}

fn set_tasks(chat: &mut Conversation, list: Json) -> Result<()> {
    chat.tap.tracker.set_tasks((&list).into())
}

#[test]
fn it_is_a_write_only_when_the_list_differs() {
    let mut chat = Conversation::default();
    let reminded = [(); 8].map(|()| {
        set_tasks(&mut chat, json!([ship()])).unwrap();
        chat.idle(1).len()
    });
    assert_eq!(reminded, [0, 0, 0, 0, 0, 0, 0, 1]);
    assert_eq!(json!(chat.tap.tracker.tasks()), json!([ship()]));
    assert_eq!(chat.reasons("task-write").len(), 1);
}

#[test]
fn it_is_dropped_by_a_rewind_past_its_request() {
    let mut chat = Conversation::default().planned(2);
    set_tasks(&mut chat, json!([ship()])).unwrap();
    chat.idle(2);
    chat.history.truncate(7);
    assert_eq!(chat.tasks(), ["s:Ship:pending"]);
    chat.history.truncate(5);
    assert_eq!(chat.tasks().len(), 2);
}

#[test]
fn a_bad_list_is_refused_whole_and_the_field_is_named() {
    let mut chat = Conversation::default();
    set_tasks(&mut chat, json!([ship()])).unwrap();
    for (list, cause) in [
        (json!([ship(), { "id": "t", "subject": "B", "status": "done" }]), "list.1.status"),
        (json!([{ "subject": "B", "status": "pending" }]), "list.0.id"),
        (json!([ship(), ship()]), "list.1.id is used twice"),
        (json!("tasks"), "list must be an array"),
    ] {
        assert_refused(set_tasks(&mut chat, list), Code::InvalidInput, cause);
    }
    assert_eq!(chat.tasks_now(), ["s:Ship:pending"]);
}
