//! How calls in the history become the list, whichever tool made them.

use shouldertap::error::Code;

use crate::support::*;

#[test]
fn pis_structured_details_outrank_the_text() {
    let mut chat = Conversation::new(&PI, json!({}));
    let tasks = json!([{ "content": "A", "status": "abandoned" }]);
    let details = json!({ "phases": [{ "name": "One", "tasks": tasks }] });
    chat.step([call("todo", json!({ "op": "view" })).output("…").details(details)]);
    assert_eq!(chat.tasks(), ["A:A:cancelled"]);
    let details = json!({ "todos": [{ "id": 1, "text": "B", "done": true }] });
    chat.step([call("todo", json!({ "action": "list" })).output("…").details(details)]);
    assert_eq!(chat.tasks(), ["1:B:completed"]);
}

#[test]
fn a_failed_call_leaves_the_list_as_it_was() {
    for format in FORMATS {
        let mut chat = Conversation::new(format, json!({})).planned(0);
        let before = chat.tasks();
        chat.step([todo_write(&[]).output("Error: the hook refused").failed()]);
        assert_eq!(chat.tasks(), before, "{format}");
    }
}

#[test]
fn a_formats_error_flag_is_enough_to_fail_a_call() {
    for format in FORMATS.into_iter().filter(|format| format.flags_errors) {
        let mut chat = Conversation::new(format, json!({})).planned(0);
        assert_eq!(chat.step([todo_write(&[]).failed()]).tasks().len(), 2, "{format}");
    }
}

#[test]
fn r18_todos_as_a_json_string_are_read_and_cut_off_arguments_keep_the_list() {
    let mut chat = Conversation::new(&OPENAI_CHAT, json!({}));
    let todos = todo_write(&[("A", "completed"), ("B", "in_progress")]).input["todos"].to_string();
    let list = ["1:A:completed", "2:B:in_progress"];
    assert_eq!(chat.step([call("TodoWrite", json!({ "todos": todos }))]).tasks(), list);
    let cut_off = json!(r#"{"todos":[{"content":"C","sta"#);
    assert_eq!(chat.step([call("TodoWrite", cut_off)]).tasks(), list);
}

#[test]
fn a_checklist_is_read_in_any_list_style() {
    let todos = "\u{feff}* [ ] 設計\r\n\t1. [X] b\n[-] c\nA note\n- [?] d\n- [ ]";
    let write = call("update_todo_list", json!({ "todos": todos }));
    let list = ["1:設計:pending", "2:b:completed", "3:c:in_progress"];
    assert_eq!(Conversation::default().step([write]).tasks(), list);
}

#[test]
fn parallel_creates_get_their_own_ids_whatever_order_the_results_come_in() {
    let [a, b] = [task_create("A", 5).id("A"), task_create("B", 6).id("B")];
    let mut chat = Conversation::new(&OPENAI_CHAT, json!({}));
    chat.add(OPENAI_CHAT.ask(&[a.clone(), b.clone()])).add(OPENAI_CHAT.answer(&[b, a]));
    assert_eq!(chat.tasks(), ["5:A:pending", "6:B:pending"]);
}

#[test]
fn calls_without_ids_are_matched_to_their_results_by_name_and_order() {
    let calls = [task_create("A", 4), task_create("B", 5)];
    let mut chat = Conversation::new(&GEMINI, json!({}));
    chat.request();
    chat.add(GEMINI.ask(&calls)).add(GEMINI.answer(&calls));
    assert_eq!(chat.tasks(), ["4:A:pending", "5:B:pending"]);
}

#[test]
fn call_ids_that_start_anew_in_each_reply_are_separate_calls() {
    let mut chat = Conversation::new(&OPENAI_CHAT, json!({}));
    for subject in ["A", "B", "A"] {
        chat.step([todo_write(&[(subject, "pending")]).id("call_0")]);
    }
    assert_eq!(chat.tasks(), ["1:A:pending"]);
}

#[test]
fn delegation_tools_and_other_products_tools_are_not_writes() {
    let mut chat = Conversation::default().planned(0);
    let input = json!({ "subject": "A", "todos": [], "description": "d" });
    let names = ["Task", "task", "Agent", "new_task", "TaskOutput", "TaskStop", "MyTodoWrite"];
    chat.step(names.map(|name| call(name, input.clone())));
    chat.step([
        call("mcp__crm__task_create", json!({ "name": "Call Ann" })),
        call("todo", json!({ "query": "x" })),
    ]);
    assert_eq!(chat.idle(8), [6]);
}

#[test]
fn an_option_maps_a_hosts_own_tool_name_to_a_dialect() {
    let mut chat =
        Conversation::new(&ANTHROPIC, json!({ "dialects": { "plan_work": "TodoWrite" } }));
    chat.report(call("plan_work", todo_write(OPEN).input).bare());
    assert_eq!(chat.tasks_now().len(), 2);
    let unknown = new_tap(&json!({ "dialects": { "plan_work": "Todos" } }));
    assert_refused(unknown, Code::InvalidOption, "dialects.plan_work");
}
