use super::*;

const CODEX: &str = "Another language model started to solve this problem and produced a summary.";

#[test]
fn c1_the_persons_messages_and_then_a_summary() {
    for format in FORMATS {
        let mut chat = at_work(format);
        for summary in ["So far.", "Further."] {
            chat.history = [opening(format), format.user(summary)].concat();
            assert_listed_once(&mut chat);
        }
        assert_eq!(chat.reasons("history"), ["compaction", "compaction"]);
    }
}

#[test]
fn c1_with_several_messages_of_the_persons_of_which_the_oldest_may_go() {
    for format in FORMATS {
        for keeps_first in [true, false] {
            let mut chat = at_work(format);
            chat.say("Halfway.").user("Keep going.").idle(1);
            chat.history = if keeps_first { opening(format) } else { Vec::new() };
            assert_listed_once(chat.user("Keep going.").user("So far."));
        }
    }
}

#[test]
fn codexs_summary_is_known_by_its_opening_where_it_looks_like_an_edit() {
    let format = &OPENAI_RESPONSES;
    let mut chat = Conversation::new(format, json!({}));
    chat.user(&format!("{CODEX} One.")).write(OPEN).idle(2);
    chat.history = [opening(format), format.user(&format!("{CODEX} Two."))].concat();
    assert_listed_once(&mut chat);
}

#[test]
fn c2_the_persons_messages_and_then_a_compaction_item() {
    let mut chat = at_work(&OPENAI_RESPONSES);
    let item = json!({ "type": "compaction", "id": "cmp_1", "encrypted_content": "opaque" });
    chat.history = [opening(chat.format), vec![item.clone()]].concat();
    assert_eq!(chat.request()[2], item);
    assert_listed_once(&mut chat);
}

#[test]
fn c3_the_first_messages_a_summary_and_the_last_steps() {
    for format in FORMATS {
        for summary in [format.user("So far."), format.say("So far.")] {
            let mut chat = at_work(format);
            chat.history = [opening(format), summary, last_steps(&chat, 2)].concat();
            assert_listed_once(&mut chat);
        }
    }
}

#[test]
fn a_head_and_a_tail_of_plain_talk() {
    let mut chat = Conversation::default();
    chat.say("Hello.").user("Plan it.").write(OPEN).say("Planned.").user("Why?").say("Because.");
    chat.user("Go.").request();
    chat.history.splice(2..7, ANTHROPIC.user("So far."));
    assert_listed_once(&mut chat);
}

#[test]
fn reminders_stay_in_the_messages_that_are_kept_at_the_start() {
    let mut chat = Conversation::default();
    chat.tap.tracker.remind((&json!("The build is red.")).into()).unwrap();
    chat.write(OPEN).idle(5);
    let first = chat.request()[0].clone();
    chat.history = [opening(&ANTHROPIC), ANTHROPIC.user("So far."), last_steps(&chat, 1)].concat();
    assert_eq!(chat.request()[0], first);
    assert_eq!(chat.restore().request()[0], first);
}

#[test]
fn nothing_is_listed_while_the_kept_messages_show_the_list() {
    for format in FORMATS {
        let mut chat = at_work(format);
        chat.write(OPEN).idle(1);
        chat.history = [opening(format), format.user("So far."), last_steps(&chat, 2)].concat();
        assert!(chat.blocks().is_empty(), "{format}");
        assert_eq!(chat.tasks_now(), BOTH);
    }
}

#[test]
fn c5_a_provider_that_compacts_inside_its_reply() {
    let read = [call("Read", json!({})).id("after")];
    let with_block = |format: &Format, block: Json| {
        let mut reply = format.ask(&read);
        reply[0]["content"].as_array_mut().unwrap().insert(0, block);
        reply
    };
    let marked = json!({ "anthropic": { "type": "compaction" } });
    let item = json!({ "type": "compaction", "encrypted_content": "opaque" });
    for (format, reply) in [
        (&ANTHROPIC, with_block(&ANTHROPIC, json!({ "type": "compaction", "content": "So far." }))),
        (
            &AI_SDK,
            with_block(
                &AI_SDK,
                json!({ "type": "text", "text": "So far.", "providerOptions": marked }),
            ),
        ),
        (&OPENAI_RESPONSES, [vec![item], OPENAI_RESPONSES.ask(&read)].concat()),
    ] {
        let mut chat = at_work(format);
        chat.idle(2);
        let before = chat.request();
        assert_eq!(blocks_in(&before).len(), 1, "the request that is compacted has a reminder");
        chat.add(reply).add(format.answer(&read));
        assert_eq!(chat.request()[..before.len()], before, "{format}");
        assert_eq!(chat.request(), chat.fresh(), "{format}");
        assert_listed_once(&mut chat);
    }
}

#[test]
fn c6_a_summary_in_the_system_message_twice_over() {
    let format = &OPENAI_CHAT;
    let mut chat = at_work(format);
    chat.history = [format.system("So far."), format.user("continue")].concat();
    assert_listed_once(&mut chat);
    chat.write(&[("Later", "pending")]).request();
    chat.history = [format.system("Further."), format.user("continue")].concat();
    assert_eq!(chat.restore().tasks(), ["1:Later:pending"]);
    assert!(chat.blocks()[0].contains("Later"));
}

#[test]
fn c7_two_compactions_that_open_with_the_same_line() {
    let line = "This session goes on from an earlier one.";
    let in_parts =
        |words| json!([{ "type": "text", "text": line }, { "type": "text", "text": words }]);
    let shapes: [&dyn Fn(&'static str) -> Vec<Json>; 4] = [
        &|summary| [ANTHROPIC.user(line), ANTHROPIC.user(summary)].concat(),
        &|summary| {
            [ANTHROPIC.user(line), ANTHROPIC.say(summary), ANTHROPIC.user("Go on.")].concat()
        },
        &|summary| vec![json!({ "role": "user", "content": in_parts(summary) })],
        &|summary| ANTHROPIC.user(&format!("{line}\n{summary}")),
    ];
    for compacted in shapes {
        let mut chat = at_work(&ANTHROPIC);
        chat.history = compacted("One.");
        assert_listed_once(&mut chat);
        chat.write(&[("Later", "pending")]).request();
        chat.history = compacted("Two.");
        assert_eq!(chat.tasks(), ["1:Later:pending"]);
        assert!(matches!(&*chat.blocks(), [only] if only.contains("Later")), "{:?}", chat.sent);
    }
}

#[test]
fn c8_a_task_completed_in_the_last_step_is_not_listed() {
    let done =
        todo_write(&[("Write the parser", "completed"), ("Test it", "completed")]).id("last");
    for is_in_tail in [true, false] {
        let mut chat = at_work(&ANTHROPIC);
        chat.history = [opening(&ANTHROPIC), ANTHROPIC.user("So far.")].concat();
        if is_in_tail {
            chat.add_calls([done.clone()]);
        } else {
            chat.report(done.bare());
        }
        assert!(chat.blocks().is_empty());
        assert_eq!(chat.tasks_now(), ["1:Write the parser:completed", "2:Test it:completed"]);
    }
}

#[test]
fn c9_the_built_in_tools_go_on_with_the_list() {
    let mut chat = at_work(&ANTHROPIC);
    chat.history = [opening(&ANTHROPIC), ANTHROPIC.user("So far.")].concat();
    chat.request();
    let mut run = |name: &str, input: Json| {
        chat.tap
            .tracker
            .run_tool((&json!(name)).into(), (&input).into(), (&Json::Null).into())
            .unwrap()
    };
    assert_eq!(
        run("TaskUpdate", json!({ "taskId": "1", "status": "completed" })),
        "Updated task #1 completed"
    );
    assert_eq!(
        run("TaskCreate", json!({ "subject": "Ship" })),
        "Task #3 created successfully: Ship"
    );
}

#[test]
fn c11_the_host_says_that_it_compacted() {
    for format in FORMATS {
        let mut chat = at_work(format);
        chat.tap.tracker.compacted();
        assert!(chat.restore().idle(1).is_empty(), "a longer history is none");
        chat.history = opening(format);
        assert_listed_once(&mut chat);
        chat.history = [opening(format), last_steps(&chat, 4)].concat();
        chat.history.truncate(chat.history.len() - last_steps(&chat, 2).len());
        chat.request();
        assert_eq!(chat.reasons("history"), ["compaction", "rewind"], "it holds for one");
    }
}

#[test]
fn the_host_says_so_of_a_history_that_the_provider_holds() {
    let mut chat = at_work(&OPENAI_RESPONSES);
    chat.tap.tracker.compacted();
    let listed = ["one", "two"].map(|reply| {
        chat.history = OPENAI_RESPONSES.user("Go on.");
        blocks_in(&chat.request_with(json!({ "serverHistory": reply }))).len()
    });
    assert_eq!(listed, [1, 0]);
}

#[test]
fn w7_a_summariser_keeps_the_earlier_reminders_and_changes_nothing() {
    let mut chat = at_work(&ANTHROPIC);
    chat.idle(10);
    let (before, snapshot) = (chat.sent.clone(), chat.snapshot());
    chat.user("Summarise this.");
    assert!(blocks_in(&chat.request_with(json!({ "agent": "sub" }))).is_empty());
    let sent = chat.request_with(json!({ "agent": "summariser", "tools": [] }));
    assert_eq!(sent[..before.len()], before);
    assert_eq!((blocks_in(&sent).len(), chat.snapshot()), (1, snapshot));
}
