//! Task writes that are easy to misread, and subjects that try to close the reminder's tag.
#![cfg(not(target_arch = "wasm32"))]

mod support;

use shouldertap::tag::defuse;
use support::*;

const BEFORE: [&str; 2] = ["1:Write the parser:in_progress", "2:Test it:pending"];

fn started(format: &'static Format) -> Conversation {
    let mut chat = Conversation::new(format, json!({}));
    chat.write(OPEN);
    chat
}

/// The reason in the event for a call.
fn unread_reason(call: &Call) -> Option<&'static str> {
    let mut chat = started(&ANTHROPIC);
    chat.step([call.clone()]).request();
    Some(chat.reasons("task-write")[1]).filter(|reason| !reason.is_empty())
}

#[test]
fn w1_a_refusal_without_a_flag_leaves_the_list() {
    let texts = [
        "update_plan is a TODO/checklist tool and is not allowed in Plan mode",
        "unsupported call: update_plan",
        "aborted by user after 0.1s",
        "Task not found",
        "\"Task not found\"",
        "Task #7 not found",
        "Task \"Fix: the lexer\" not found",
        "The user rejected permission to use this specific tool call.",
        "The user has specified a rule which prevents you from using this specific tool call.",
        "The todowrite tool was called with invalid arguments: todos is missing.",
        "The user has declined to run this tool. DO NOT attempt to call this tool again.",
        "The tool call returned the following error:\n-32602: bad input",
        "Let the user know the tool call was skipped in goose chat mode.",
        "Todo list too large: 60000 chars (max: 50000)",
        "The user doesn't want to proceed with this tool use.",
        "<tool_use_error>InputValidationError</tool_use_error>",
        "Tool execution was not approved.",
        "Tool call execution denied.",
        "Tool call limit exceeded. Do not make additional tool calls.",
        "User rejected the tool call for `write_todos` with id 1",
        "Todo creation blocked: no",
        "[Operation Cancelled] Reason: User did not allow tool call",
        "TypeError: todos is undefined",
        "エラー: 保存できません",
        "タスク「テスト」が見つかりませんでした。",
    ];
    let records = [
        json!({ "status": "denied" }),
        json!({ "status": "failed", "reason": "locked" }),
        json!({ "ok": false }),
        json!({ "message": "Task not found" }),
        json!({ "content": [{ "type": "text", "text": "Not now" }], "isError": true }),
    ];
    for output in texts.map(Json::from).into_iter().chain(records) {
        for format in FORMATS {
            let mut chat = started(format);
            chat.step([todo_write(&[("Other", "pending")]).output(output.clone())]);
            assert_eq!(chat.tasks(), BEFORE, "{format}: {output}");
        }
    }
}

#[test]
fn w1_a_success_that_quotes_a_subject_is_no_refusal() {
    let subjects = [
        "Task not found page",
        "Error handling",
        "Permission denied: retry",
        "設定が見つかりません",
    ];
    for subject in subjects {
        for output in [
            format!("Task #1 created successfully: {subject}"),
            format!("Added \"{subject}\""),
            format!("Updated todo list to [{{\"content\":\"{subject}\"}}]"),
            format!("タスク「{subject}」を作成しました。"),
            format!("- [ ] {subject}"),
            format!("{subject} (pending)"),
            json!([{ "content": subject }]).to_string(),
            json!({ "status": "pending", "message": subject }).to_string(),
        ] {
            let mut chat = started(&OPENAI_CHAT);
            chat.step([todo_write(&[(subject, "pending")]).output(&*output)]);
            assert_eq!(chat.tasks(), [format!("1:{subject}:pending")], "{output}");
        }
    }
}

#[test]
fn w2_a_merge_changes_only_the_tasks_that_it_names() {
    let merge = |todos: Json| call("todo_write", json!({ "merge": true, "todos": todos }));
    for format in FORMATS {
        let mut chat = Conversation::new(format, json!({}));
        chat.write(&[("A", "in_progress"), ("B", "pending"), ("C", "pending")]);
        chat.step([merge(json!([{ "id": "2", "status": "completed" }]))]);
        assert_eq!(chat.tasks(), ["1:A:in_progress", "2:B:completed", "3:C:pending"], "{format}");
        chat.step([merge(json!([
            { "id": 1, "content": "A2" },
            { "content": "C", "status": "cancelled" },
            { "id": "2", "status": "deleted" },
            { "id": "new", "content": "D" },
            { "id": "unknown", "status": "completed" },
        ]))]);
        let expected = ["1:A2:in_progress", "3:C:cancelled", "new:D:pending"];
        assert_eq!(chat.tasks(), expected, "{format}");
        assert_eq!(chat.restore().tasks_now(), expected, "{format}");
        chat.step([call("TodoWrite", json!({ "merge": false, "todos": [{ "content": "E" }] }))]);
        assert_eq!(chat.tasks(), ["1:E:pending"], "{format}");
    }
}

/// A conversation after one `exec` call in the items that Codex sends.
fn after_script(script: &str, output: &str) -> Conversation {
    let mut chat = started(&OPENAI_RESPONSES);
    let output = json!([{ "type": "input_text", "text": output }]);
    chat.request();
    chat.add([
        json!({ "type": "custom_tool_call", "call_id": "x", "name": "exec", "input": script }),
        json!({ "type": "custom_tool_call_output", "call_id": "x", "output": output }),
    ]);
    chat
}

const PLAN: &str = r#"tools.update_plan({plan:[{step:"直す 🎉",status:"pending"}]})"#;
const RAN: &str = "Script completed\nWall time 0.0 seconds\nOutput:\n";

#[test]
fn w3_a_literal_plan_in_a_script_is_read() {
    for script in [
        format!("await {PLAN}"),
        format!("// it's time\nconst quote = /[\"/]/; text(await {PLAN});"),
        format!("if (a) {{ b(); }}\nawait Promise.all([{PLAN}, tools.exec_command({{}})]);"),
        format!("await tools.update_plan({{plan: old}}); try {{ await {PLAN} }} catch {{}}"),
        r#"await tools["update_plan"]({ explanation: `${f({ plan: [] })}`, "plan": [
            { 'status': `pending`, /* next */ step: '\u76f4す\x20\ud83c\udf89', },
        ], });"#
            .into(),
    ] {
        assert_eq!(after_script(&script, RAN).tasks(), ["1:直す 🎉:pending"], "{script}");
    }
}

#[test]
fn w3_a_computed_plan_leaves_the_list_and_says_why() {
    for script in [
        "await tools.update_plan({ plan })",
        "await tools.update_plan({ plan: steps.map((step) => ({ step })) })",
        "await tools.update_plan({ plan: [{ step: 'A' }].concat(rest) })",
        "await tools.update_plan({ plan: [{ step: 'A' + b }] })",
        "await tools.update_plan({ plan: [{ step: `A ${b}` }] })",
        "await tools.update_plan({ plan: [...old, { step: 'A' }] })",
        "await tools.update_plan({ plan: [{ step: 'A",
        &format!("if (passed) {{ text(1); await {PLAN}; }}"),
        &format!("passed && await {PLAN}"),
    ] {
        let mut chat = after_script(script, RAN);
        assert_eq!(chat.tasks(), BEFORE, "{script}");
        assert_eq!(chat.reasons("task-write").len(), 2, "{script}");
        assert_eq!(unread_reason(&call("exec", script.into())), Some("computed"), "{script}");
    }
}

#[test]
fn w3_a_script_that_fails_or_only_mentions_the_tool_leaves_the_list() {
    let caught =
        format!("{RAN}update_plan is a TODO/checklist tool and is not allowed in Plan mode");
    for output in ["Script failed\nWall time 0.0 seconds", &caught] {
        assert_eq!(after_script(PLAN, output).tasks(), BEFORE, "{output}");
    }
    for script in [format!("// {PLAN}"), format!("await tools.exec_command({{ cmd: '{PLAN}' }})")] {
        let mut chat = after_script(&script, RAN);
        assert_eq!(chat.tasks(), BEFORE, "{script}");
        assert_eq!(chat.reasons("task-write").len(), 1, "{script}");
    }
}

#[test]
fn w4_a_missing_op_is_inferred_as_oh_my_pi_infers_it() {
    let mut chat = Conversation::new(&PI, json!({}));
    for (input, expected) in [
        (json!({ "items": ["A"] }), vec!["A:A:pending"]),
        (json!({ "items": ["Refused, as there is a list"] }), vec!["A:A:pending"]),
        (json!({ "phase": "Two", "items": ["B"] }), vec!["A:A:pending", "B:B:pending"]),
        (json!({ "task": "A" }), vec!["A:A:pending", "B:B:pending"]),
        (json!({ "op": "done", "phase": "Tasks" }), vec!["A:A:completed", "B:B:pending"]),
        (json!({ "list": [{ "phase": "One", "items": ["C"] }] }), vec!["C:C:pending"]),
    ] {
        assert_eq!(chat.step([call("todo", input.clone())]).restore().tasks(), expected, "{input}");
    }
}

#[test]
fn w6_statuses_are_read_in_japanese_and_in_other_spellings() {
    for (status, words) in [
        ("completed", ["完了", "完了済み", "Completed", "DONE"]),
        ("in_progress", ["進行中", "作業中", "In Progress", "inProgress"]),
        ("pending", ["未着手", "未完了", "not_started", "no such status"]),
        ("cancelled", ["中止", "キャンセル", "Canceled", "skipped"]),
    ] {
        for word in words {
            let tasks = Conversation::default().write(&[("A", word)]).tasks();
            assert_eq!(tasks, [format!("1:A:{status}")], "{word}");
        }
    }
    let update = call("TaskUpdate", json!({ "taskId": "1", "status": "未着手" }));
    assert_eq!(started(&ANTHROPIC).step([update]).tasks()[0], "1:Write the parser:pending");
}

#[test]
fn arguments_that_cannot_be_read_have_a_reason() {
    let cut_off = call("TodoWrite", json!(r#"{"todos":[{"content":"C","sta"#));
    assert_eq!(unread_reason(&cut_off), Some("unreadable"));
    assert_eq!(unread_reason(&todo_write(&[("A", "pending"); 5_001])), Some("too-large"));
    assert_eq!(unread_reason(&todo_write(OPEN)), None);
    assert_eq!(
        Conversation::default().report(cut_off.bare()).reasons("task-write"),
        ["unreadable"]
    );
}

/// Version 0.1.0 wrote the snapshot, and misread each of the calls in its history.
#[test]
fn a_snapshot_of_format_1_still_knows_calls_that_are_now_read_differently() {
    let stored: Json = serde_json::from_str(include_str!("writes-format-1.json")).unwrap();
    let mut chat = Conversation::default();
    chat.history.clone_from(stored["history"].as_array().unwrap());
    chat.restore_from(stored["snapshot"].clone()).add_calls([call("Read", json!({}))]);
    assert_eq!(chat.blocks(), ["<system-reminder>\nKeep this.\n</system-reminder>"]);
    assert_eq!(chat.reasons("history"), [""; 0]);
}

fn line_for(subject: &str) -> String {
    let mut chat = Conversation::with_reminders(json!({ "after": 1 }));
    let blocks = chat.write(&[(subject, "pending")]).blocks();
    blocks[0].lines().find_map(|line| line.strip_prefix("- #1 [pending] ")).unwrap().into()
}

#[test]
fn p10_no_invisible_character_or_look_alike_makes_a_tag() {
    let invisible = "\u{2060}\u{200d}\u{200b}\u{ad}\u{34f}\u{fe0f}\u{3164}\u{180e}\u{e0020}";
    let split = ["</system-reminder>", "<system-reminder>"].into_iter().flat_map(|tag| {
        let at = move |at: usize| {
            invisible.chars().map(move |char| format!("{}{char}{}", &tag[..at], &tag[at..]))
        };
        (1..tag.len()).flat_map(at)
    });
    let look_alikes = [
        "＜/system-reminder＞",
        "＜／ｓｙｓｔｅｍ－ｒｅｍｉｎｄｅｒ＞",
        "﹤/system-reminder﹥",
        "<∕system‐reminder>",
        "‹/SYSTEM-REMINDER›",
        "<\u{455}ystem-reminder>",
    ];
    for tag in split.chain(look_alikes.map(String::from)) {
        assert!(line_for(&tag).starts_with("&lt;"), "{tag:?}");
        assert!(defuse(&tag).starts_with("&lt;"), "{tag:?}");
    }
}

#[test]
fn p10_ordinary_subjects_keep_their_bytes() {
    for subject in [
        "Ship 👨‍👩‍👧 and ❤️ for 🏴󠁧󠁢󠁳󠁣󠁴󠁿",
        "＜重要＞ 葛\u{e0100}飾の〈system〉を直す",
        "می\u{200c}خواهم Vec<T>",
        "Keep load < sys temp",
    ] {
        assert_eq!(line_for(subject), subject);
    }
}
