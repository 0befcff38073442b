//! Rewinds, branches, slides and late requests, none of which may pass for a compaction.

use super::*;

#[track_caller]
fn assert_rewound(chat: &mut Conversation) {
    assert_eq!(chat.request(), chat.fresh(), "{}", chat.format);
    assert_eq!(chat.reasons("history").last(), Some(&"rewind"), "{}", chat.format);
}

#[test]
fn c10_the_first_message_alone_or_with_another_reply() {
    for format in FORMATS {
        let read = [call("Read", json!({})).id("other")];
        let replies =
            [vec![], format.say("Hello."), [format.ask(&read), format.answer(&read)].concat()];
        for reply in replies {
            let mut chat = at_work(format);
            chat.history = [opening(format), reply].concat();
            assert_rewound(&mut chat);
            assert!(chat.tasks_now().is_empty(), "{format}");
        }
    }
}

#[test]
fn a_message_edited_into_one_that_was_said_later() {
    let mut chat = Conversation::default();
    chat.say("Hello.")
        .user("Plan it.")
        .write(OPEN)
        .say("Done.")
        .user("continue")
        .say("Yes.")
        .request();
    chat.history.truncate(2);
    assert_rewound(chat.user("continue").add_reply("Done."));
    assert!(chat.tasks_now().is_empty());
}

#[test]
fn the_prompt_edited_after_a_hosts_own_first_message() {
    let mut chat = Conversation::default();
    chat.user("Port the lexer.").write(OPEN).idle(2);
    chat.history.truncate(1);
    assert_rewound(chat.user("Port the parser."));
}

#[test]
fn a_rewind_to_before_a_compaction_that_kept_the_first_message() {
    for kept in [1, 5] {
        let mut chat = at_work(&ANTHROPIC);
        let before = chat.history.clone();
        chat.history = [opening(&ANTHROPIC), ANTHROPIC.user("So far.")].concat();
        chat.idle(2);
        chat.history = before[..kept].to_vec();
        assert_rewound(&mut chat);
        assert_eq!(chat.tasks_now().len(), if kept == 1 { 0 } else { 2 });
    }
}

#[test]
fn a_rewind_to_the_summary_gives_the_request_that_was_sent_then() {
    let mut chat = at_work(&OPENAI_CHAT);
    chat.history = [OPENAI_CHAT.system("You are a coder."), OPENAI_CHAT.user("So far.")].concat();
    let sent = chat.request();
    chat.write(&[("Later", "pending")]).idle(2);
    chat.history.truncate(2);
    assert_eq!(chat.request(), sent);
}

#[test]
fn editing_what_the_person_wrote_after_a_compaction_is_a_rewind() {
    let mut chat = at_work(&ANTHROPIC);
    chat.say("Halfway.").user("Why?").request();
    chat.history.splice(1..chat.history.len() - 2, ANTHROPIC.user("So far."));
    chat.write(&[("Later", "pending")]).request();
    chat.history.truncate(3);
    assert_eq!(chat.user("How?").tasks(), BOTH);
    assert!(chat.blocks()[0].contains("Test it"), "the list is still hidden");
}

#[test]
fn w5_a_window_slides_over_calls_that_all_have_one_id() {
    for (format, id) in
        FORMATS.into_iter().zip(["call_0", "0", "functions.Read:0", "same"].iter().cycle())
    {
        let mut whole = Conversation::new(format, json!({}));
        let mut tap = new_tap(&json!({})).unwrap();
        for step in 0..40 {
            let from = whole.history.len().saturating_sub(9);
            let sent = send(&mut tap, &whole.history[from..], &Json::Null);
            assert_eq!(sent, whole.request()[from..], "{format}, step {step}");
            let next =
                if step == 0 { todo_write(OPEN) } else { call("Read", json!({ "path": step })) };
            whole.add_calls([next.id(id)]);
        }
        assert_eq!(blocks_in(&whole.sent).len(), 3);
    }
}

#[test]
fn w5_a_branch_repeats_calls_that_all_have_one_id() {
    for format in FORMATS {
        let read = |path: &str| [call("Read", json!({ "path": path })).id("call_0")];
        let mut chat = Conversation::new(format, json!({}));
        let fork = chat.step([todo_write(OPEN).id("call_0")]).step(read("a")).history.len();
        chat.step([todo_write(&[("Later", "pending")]).id("call_0")])
            .step(read("b"))
            .step(read("c"));
        chat.request();
        chat.history.truncate(fork);
        chat.add_calls(read("b")).add_calls(read("c")).add_calls(read("d"));
        assert_rewound(&mut chat);
        assert_eq!(chat.tasks_now(), BOTH);
    }
}

#[test]
fn w8_an_older_request_that_arrives_late_costs_the_newer_state_nothing() {
    let remind = |chat: &mut Conversation, text: &str| {
        chat.tap.tracker.remind((&json!(text)).into()).unwrap()
    };
    let mut chat = at_work(&ANTHROPIC);
    let older = chat.history.clone();
    remind(chat.add_calls([todo_write(&[("Later", "pending")])]), "The build is red.");
    let sent = chat.request();
    remind(&mut chat, "It is green again.");
    send(&mut chat.tap, &older, &Json::Null);
    let next = chat.restore().add_calls([call("Read", json!({}))]).request();
    assert_eq!(next[..sent.len()], sent);
    assert!(matches!(&*blocks_in(&next), [_, last] if last.contains("green")));
    assert_eq!(chat.tasks_now(), ["1:Later:pending"]);
}

#[test]
fn w8_so_does_one_from_before_a_compaction() {
    let mut chat = at_work(&ANTHROPIC);
    let older = std::mem::replace(
        &mut chat.history,
        [opening(&ANTHROPIC), ANTHROPIC.user("So far.")].concat(),
    );
    let sent = chat.write(&[("Later", "pending")]).request();
    send(&mut chat.tap, &older, &Json::Null);
    assert_eq!(chat.add_calls([call("Read", json!({}))]).request()[..sent.len()], sent);
    assert_eq!(chat.tasks_now(), ["1:Later:pending"]);
}

#[test]
fn w8_and_one_that_follows_an_older_reply_at_the_provider() {
    let mut chat = at_work(&OPENAI_RESPONSES);
    let mut follow = |reply: &str| {
        chat.history = OPENAI_RESPONSES.user(reply);
        chat.request_with(json!({ "serverHistory": reply }));
        chat.snapshot()
    };
    follow("one");
    assert_eq!(follow("two"), follow("one"));
    assert_eq!(chat.reasons("skipped"), ["late"]);
}
