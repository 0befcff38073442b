//! Task calls that the host tells us about through `onToolCall`.

use crate::support::*;

#[test]
fn they_drive_reminders_where_the_history_shows_no_task_call() {
    let mut chat = Conversation::default();
    assert_eq!(chat.report(todo_write(OPEN).bare()).tasks_now().len(), 2);
    assert_eq!(chat.idle(16), [8, 16]);
}

#[test]
fn a_call_counts_once_however_it_is_seen_by_its_id_or_by_its_name_and_input() {
    for create in [task_create("A", 4).id("c1"), task_create("A", 4)] {
        let mut chat = Conversation::default();
        chat.request();
        chat.report(create.bare()).report(create.bare_with_result());
        chat.add_calls([create.clone().id("c1")]);
        chat.report(json!(chat.history)).request();
        chat.report(create.bare_with_result());
        chat.report(json!(chat.history[chat.history.len() - 2..]));
        assert_eq!(chat.idle(8), [8], "{create:?}");
        assert_eq!(chat.tasks(), ["4:A:pending"], "{create:?}");
        assert_eq!(chat.reasons("task-write").len(), 1, "{create:?}");
    }
}

#[test]
fn reporting_the_whole_history_at_each_step_changes_nothing() {
    let [mut told, mut untold] = [(); 2].map(|()| Conversation::new(&GEMINI, json!({})));
    for step in 0..30 {
        let without_id = [match step % 12 {
            0 => call("TaskCreate", json!({ "subject": format!("T{step}") })),
            _ => call("Read", json!({ "step": step })),
        }];
        assert_eq!(told.request(), untold.request());
        for chat in [&mut told, &mut untold] {
            chat.add(GEMINI.ask(&without_id)).add(GEMINI.answer(&without_id));
        }
        told.report(json!(told.history));
        told.report(json!(told.history));
    }
    assert_eq!(told.tasks(), untold.tasks());
}

#[test]
fn an_equal_call_after_other_work_is_a_new_write() {
    let mut chat = Conversation::default();
    for subject in ["A", "B", "A"] {
        chat.report(todo_write(&[(subject, "pending")]).bare_with_result());
    }
    chat.idle(5);
    assert_eq!(chat.report(todo_write(&[("A", "pending")]).bare()).idle(8), [8]);
    assert_eq!(chat.tasks(), ["1:A:pending"]);
}

#[test]
fn a_call_is_taken_back_when_its_result_is_a_failure() {
    let mut chat = Conversation::default();
    chat.report(todo_write(OPEN).id("c1").bare());
    chat.report(json!({ "name": "TodoWrite", "id": "c1", "isError": true }));
    assert!(chat.tasks_now().is_empty());
}

#[test]
fn thousands_of_calls_with_no_request_between_keep_the_list_and_a_small_snapshot() {
    let mut chat = Conversation::default();
    for at in 0..2500 {
        chat.report(todo_write(&[(&format!("T{at}"), "pending")]).bare_with_result());
    }
    assert_eq!(chat.tasks_now(), ["1:T2499:pending"]);
    assert!(chat.snapshot().to_string().len() < 200_000);
}
