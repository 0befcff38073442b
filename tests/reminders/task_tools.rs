//! The four task tools that we offer to hosts that have none.

use shouldertap::error::{Code, Result};

use crate::support::*;

fn run_with(chat: &mut Conversation, name: &str, input: &Json, options: Json) -> Result<String> {
    chat.tap.tracker.run_tool((&json!(name)).into(), input.into(), (&options).into())
}

#[test]
fn the_four_tools_keep_one_list() {
    let mut chat = Conversation::default();
    let mut run = |name, input| run_with(&mut chat, name, &input, Json::Null).unwrap();
    assert_eq!(run("TaskList", json!({})), "No tasks found");
    let design = json!({ "subject": "設計", "description": "In detail" });
    assert_eq!(run("TaskCreate", design), "Task #1 created successfully: 設計");
    let as_text = json!(r#"{"subject":"Ship"}"#);
    assert_eq!(run("TaskCreate", as_text), "Task #2 created successfully: Ship");
    let wait = json!({ "taskId": "2", "addBlockedBy": ["1"] });
    assert_eq!(run("TaskUpdate", wait), "Updated task #2");
    assert_eq!(run("TaskList", json!({})), "#1 [pending] 設計\n#2 [pending] Ship [blocked by #1]");
    assert_eq!(run("TaskGet", json!({ "taskId": "1" })), "Task #1 [pending] 設計\nIn detail");
    run("TaskUpdate", json!({ "taskId": "2", "status": "deleted" }));
    let again = json!({ "subject": "Ship" });
    assert_eq!(run("TaskCreate", again), "Task #3 created successfully: Ship");
    assert_eq!(chat.tasks_now(), ["1:設計:pending", "3:Ship:pending"]);
}

#[test]
fn a_models_mistake_gets_a_text_that_names_it_and_changes_nothing() {
    let mut chat = Conversation::default();
    run_with(&mut chat, "TaskCreate", &json!({ "subject": "A" }), Json::Null).unwrap();
    for (name, input, cause) in [
        ("TaskCreate", json!({ "subject": " " }), "subject"),
        ("TaskUpdate", json!({ "taskId": "9", "status": "completed" }), "Task #9 not found"),
        ("TaskUpdate", json!({ "taskId": "1", "subject": "B", "status": "finished" }), "status"),
        ("TaskGet", Json::Null, "taskId"),
    ] {
        let text = run_with(&mut chat, name, &input, Json::Null).unwrap();
        assert!(text.starts_with(&format!("Error: {cause}")), "{text}");
    }
    assert_eq!(chat.tasks_now(), ["1:A:pending"]);
}

#[test]
fn a_tool_that_is_not_ours_is_refused() {
    let result = run_with(&mut Conversation::default(), "TodoWrite", &json!({}), Json::Null);
    assert_refused(result, Code::InvalidInput, "name");
}

#[test]
fn the_result_of_a_write_can_carry_the_open_tasks() {
    let (input, options) = (json!({ "subject": "A" }), json!({ "showOpen": true }));
    let text = run_with(&mut Conversation::default(), "TaskCreate", &input, options).unwrap();
    assert_eq!(text, "Task #1 created successfully: A\n\nOpen tasks:\n- #1 [pending] A");
}

#[test]
fn a_new_tap_reads_their_results_to_the_same_list_and_request_with_or_without_call_ids() {
    let calls = [
        ("TaskCreate", json!({ "subject": "A (draft)\nsecond line" })),
        ("TaskCreate", json!({ "subject": "B" })),
        ("TaskCreate", json!({ "subject": "B" })),
        ("TaskUpdate", json!({ "taskId": "1", "status": "in_progress" })),
        ("TaskList", json!({})),
        ("TaskGet", json!({ "taskId": "2" })),
        ("TaskUpdate", json!({ "taskId": "7", "status": "completed" })),
    ];
    for has_ids in [true, false] {
        let mut chat = Conversation::default();
        for (at, (name, input)) in calls.iter().enumerate() {
            chat.request();
            let id = format!("t{at}");
            let options = json!({ "id": has_ids.then_some(&id), "showOpen": true });
            let output = run_with(&mut chat, name, input, options).unwrap();
            chat.add_calls([call(name, input.clone()).id(&id).output(output)]);
        }
        assert_eq!(chat.idle(8), [8]);
        let (tasks, sent) = (chat.tasks(), chat.sent.clone());
        assert_eq!(tasks.len(), 3);
        assert_eq!((chat.restore_from(Json::Null).tasks(), chat.sent), (tasks, sent));
    }
}

#[test]
fn parallel_creates_on_separate_new_taps_get_separate_ids_with_or_without_call_ids() {
    for has_ids in [true, false] {
        let calls = ["A", "B", "C"].map(|subject| Call {
            id: has_ids.then(|| subject.into()),
            ..call("TaskCreate", json!({ "subject": subject }))
        });
        for (create, number) in calls.iter().zip(1..) {
            let mut chat = Conversation::default();
            chat.report(json!([GEMINI.user("Go"), GEMINI.ask(&calls)].concat()));
            let text = run_with(&mut chat, "TaskCreate", &create.input, json!({ "id": create.id }));
            assert_in_order(&text.unwrap(), &[&format!("Task #{number} created")]);
        }
    }
}
