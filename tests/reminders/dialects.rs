//! One test for each task tool: its calls, and the list that they lead to.

use crate::support::*;

const BOTH: &[&str] = &["1:A:completed", "2:B:in_progress"];

/// Tasks A and B, with their subjects under `key`.
fn items(key: &str, [a, b]: [&str; 2]) -> Json {
    json!([{ key: "A", "status": a }, { key: "B", "status": b }])
}

fn both(key: &str) -> Json {
    items(key, ["completed", "in_progress"])
}

/// Checks the list in every format, after a restore, and from bare calls behind MCP prefixes.
#[track_caller]
fn assert_read(calls: &[Call], expected: &[&str]) {
    for format in FORMATS {
        let mut chat = Conversation::new(format, json!({}));
        for call in calls {
            chat.step([call.clone()]);
        }
        assert_eq!(chat.tasks(), expected, "{format}");
        assert_eq!(chat.restore().tasks(), expected, "{format}, restored");
    }
    for prefix in ["mcp__tasks__", "mcp__plugin_a_b__", "mcp_tasks_"] {
        let mut chat = Conversation::default();
        for call in calls {
            let name = format!("{prefix}{}", call.name);
            chat.report(Call { name, ..call.clone() }.bare_with_result());
        }
        assert_eq!(chat.tasks(), expected, "{prefix}");
    }
}

#[test]
fn claude_code_todo_write() {
    assert_read(&[call("TodoWrite", json!({ "todos": both("content") }))], BOTH);
}

#[test]
fn codex() {
    assert_read(&[call("update_plan", json!({ "plan": both("step") }))], BOTH);
}

#[test]
fn langchain() {
    assert_read(&[call("write_todos", json!({ "todos": both("content") }))], BOTH);
}

#[test]
fn gemini_write_todos() {
    let todos = items("description", ["cancelled", "blocked"]);
    assert_read(
        &[call("write_todos", json!({ "todos": todos }))],
        &["1:A:cancelled", "2:B:blocked"],
    );
}

#[test]
fn qwen() {
    let todos = json!([{ "id": "x", "content": "A", "status": "pending" }]);
    let calls = [
        call("todo_write", json!({ "todos": todos }))
            .output("Saved.\n\n<system-reminder>Go on</system-reminder>"),
        call("todo_write", json!({ "todos": [] })).output("Todo completion blocked: no"),
    ];
    assert_read(&calls, &["x:A:pending"]);
}

#[test]
fn opencode() {
    let write = call("todowrite", json!({ "todos": both("content") }));
    assert_read(&[write, call("todoread", json!({}))], BOTH);
}

#[test]
fn vs_code() {
    let list = json!([
        { "id": 3, "title": "A", "status": "not-started" },
        { "id": 4, "title": "B", "status": "in-progress" },
    ]);
    let calls = [
        call("manage_todo_list", json!({ "todoList": list })),
        call("manage_todo_list", json!({ "operation": "read", "todoList": [] })),
    ];
    assert_read(&calls, &["3:A:pending", "4:B:in_progress"]);
}

#[test]
fn roo() {
    assert_read(&[call("update_todo_list", json!({ "todos": "[X] A\r\n- [~] B" }))], BOTH);
    assert_read(&[call("update_todo", json!({ "todos": "- [x] A\n- [-] B" }))], BOTH);
}

#[test]
fn cline() {
    let calls = [
        call("read_file", json!({ "path": "a", "task_progress": "- [x] A\n- [ ] B" }))
            .output("Error: is a word in this file"),
        call("read_file", json!({ "task_progress": "" })),
    ];
    assert_read(&calls, &["1:A:completed", "2:B:pending"]);
}

#[test]
fn goose() {
    let content = "# Plan\nA note\n- [x] A\n  - [ ] B\n- [x](link)";
    let write = call("todo__todo_write", json!({ "content": content }));
    assert_read(&[write], &["1:A:completed", "2:B:pending"]);
}

#[test]
fn claude_code_tasks() {
    let calls = [
        task_create("A", 11),
        task_create("B", 12).output(json!({ "task": { "id": "12", "subject": "B" } })),
        task_create("C", 13).output("[pruned]"),
        call("TaskUpdate", json!({ "taskId": "11", "status": "completed" })),
        call("TaskUpdate", json!({ "task_id": 12, "status": "deleted" })),
        call("TaskUpdate", json!({ "id": "13", "subject": "D" })),
        call("TaskUpdate", json!({ "taskId": "13", "status": "completed" }))
            .output(json!({ "success": false })),
    ];
    assert_read(&calls, &["11:A:completed", "13:D:pending"]);
}

#[test]
fn pi_tasks() {
    let calls = [
        task_create("A", 1),
        call("TaskUpdate", json!({ "taskId": "1", "status": "deleted" }))
            .output("Task #1 not found"),
        call("TaskList", json!({}))
            .output("#1 [completed] A (agent-2)\n#2 [in_progress] B [blocked by #1]"),
        call("TaskList", json!({})).output("#1 [pending] A\n[output cut]"),
    ];
    assert_read(&calls, BOTH);
}

#[test]
fn yoi() {
    let calls = [
        call("TaskCreate", json!({ "subject": "A", "description": "" }))
            .output("Created task 5\n{\"taskid\":5}"),
        call("TaskUpdate", json!({ "taskid": 5, "status": "inprogress" })),
    ];
    assert_read(&calls, &["5:A:in_progress"]);
}

#[test]
fn mastra() {
    let saved = json!([
        { "id": "task_a", "content": "A", "status": "in_progress" },
        { "id": "task_b", "content": "B", "status": "pending" },
    ]);
    let calls = [
        call("task_write", json!({ "tasks": items("content", ["in_progress", "pending"]) }))
            .output(json!({ "content": "Saved", "tasks": saved, "isError": false })),
        call("task_update", json!({ "id": "task_b", "status": "in_progress" })),
        call("task_complete", json!({ "id": "task_b" }))
            .output(json!({ "content": "No", "tasks": [], "isError": true })),
    ];
    assert_read(&calls, &["task_a:A:pending", "task_b:B:in_progress"]);
}

#[test]
fn mastra_with_its_results_pruned() {
    let tasks = ["Fix it!", "直す", "試す"].map(|it| json!({ "content": it, "status": "pending" }));
    let calls = [
        call("taskWriteTool", json!({ "tasks": tasks })),
        call("taskCompleteTool", json!({ "id": "task_item_2" })),
    ];
    let list =
        ["task_fix_it:Fix it!:pending", "task_item:直す:pending", "task_item_2:試す:completed"];
    assert_read(&calls, &list);
}

#[test]
fn oh_my_opencode() {
    let calls = [
        call("task_create", json!({ "subject": "A" }))
            .output(r#"{"task":{"id":"T-1a","subject":"A"}}"#),
        call("task_create", json!({ "subject": "B" }))
            .output(r#"{"task":{"id":"T-2b","subject":"B"}}"#),
        call("task_update", json!({ "id": "T-1a", "status": "in_progress" })),
        call("task_update", json!({ "id": "T-2b", "status": "in_progress" })),
    ];
    assert_read(&calls, &["T-1a:A:in_progress", "T-2b:B:in_progress"]);
}

#[test]
fn gemini_tracker() {
    let calls = [
        call("tracker_create_task", json!({ "title": "A", "type": "task" }))
            .output("Created task a1b2c3: A"),
        call("tracker_create_task", json!({ "title": "B", "type": "bug" }))
            .output("Created task d4e5f6: B"),
        call("tracker_update_task", json!({ "id": "a1b2c3", "status": "closed" })),
        call("tracker_add_dependency", json!({ "taskId": "d4e5f6", "dependencyId": "a1b2c3" })),
        call("tracker_list_tasks", json!({ "status": "open" })).output("- [d4e5f6] B (open)"),
    ];
    assert_read(&calls, &["a1b2c3:A:completed", "d4e5f6:B:pending"]);
}

#[test]
fn rpiv_todo() {
    let calls = [
        call("todo", json!({ "action": "create", "subject": "Old" }))
            .output("Created #1: Old (pending)"),
        call("todo", json!({ "action": "clear" })),
        call("todo", json!({ "action": "create", "subject": "A" }))
            .output("Created #3: A (pending)"),
        call("todo", json!({ "action": "update", "id": 3, "status": "in_progress" })),
        call("todo", json!({ "action": "delete", "id": 3 })).output("Error: locked"),
    ];
    assert_read(&calls, &["3:A:in_progress"]);
}

#[test]
fn pis_example() {
    let calls = [
        call("todo", json!({ "action": "add", "text": "A" })).output("Added todo #8: A"),
        call("todo", json!({ "action": "toggle", "id": 8 })),
    ];
    assert_read(&calls, &["8:A:completed"]);
}

#[test]
fn oh_my_pi() {
    let list = json!([{ "phase": "One", "items": ["A", "B"] }, { "phase": "Two", "items": ["C"] }]);
    let inputs = [
        json!({ "op": "init", "list": list }),
        json!({ "op": "append", "phase": "Two", "items": ["D", "E"] }),
        json!({ "op": "done", "phase": "One" }),
        json!({ "op": "start", "task": "C" }),
        json!({ "op": "drop", "task": "D" }),
        json!({ "op": "block", "task": "E" }),
        json!({ "op": "rm", "task": "A" }),
    ];
    let list = ["B:B:completed", "C:C:in_progress", "D:D:cancelled", "E:E:blocked"];
    assert_read(&inputs.map(|input| call("todo", input)), &list);
}

#[test]
fn another_products_tool_of_the_same_name_is_no_write() {
    for namesake in [
        call("task_complete", json!({ "summary": "Done." })),
        call("update_todo", json!({ "id": 7, "title": "Buy milk" })),
    ] {
        assert_eq!(Conversation::default().planned(5).step([namesake]).idle(2), [2]);
    }
}
