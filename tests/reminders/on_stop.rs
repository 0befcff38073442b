//! Whether an agent that stops with open tasks is sent on.

use crate::support::*;

fn planned() -> Conversation {
    Conversation::default().planned(0)
}

#[test]
fn r14_five_stops_in_a_row_give_two_continuations_which_stay() {
    for format in FORMATS {
        let mut chat = Conversation::new(format, json!({})).planned(0);
        let answers = [1, 2, 3, 4, 5].map(|at| {
            chat.restore().step([call("Read", json!({}))]).say(&format!("Stop {at}.")).stop()
        });
        let [Some(first), Some(second), None, None, None] = answers else {
            panic!("{format}: {:?}", answers.map(|answer| answer.is_some()));
        };
        assert!(second.starts_with(&first) && blocks_in(&second).len() == 2, "{format}");
        assert!(chat.request().starts_with(&second), "{format}");
        assert!(chat.user("More.").say("Done.").stop().is_some(), "{format}: a new turn");
    }
}

#[test]
fn an_equal_history_gets_the_same_answer_and_counts_once() {
    let mut chat = planned();
    let sent = chat.say("Done.").stop().unwrap();
    let added = sent.last().unwrap()["content"].as_str().unwrap();
    assert!(added.starts_with("<system-reminder>") && added.contains("Write the parser"));
    let stored = chat.history.clone();
    for history in [&stored, &sent] {
        chat.history = history.clone();
        assert_eq!(chat.stop().unwrap(), sent);
        assert_eq!(chat.request(), sent);
    }
    chat.history = stored;
    assert!(chat.step([call("Read", json!({}))]).say("Done again.").stop().is_some());
}

#[test]
fn s4_an_agent_that_was_sent_on_and_called_no_tool_may_stop() {
    for format in FORMATS {
        let mut chat = Conversation::new(format, json!({})).planned(0);
        assert!(chat.say("Done.").stop().is_some(), "{format}");
        assert_eq!(chat.restore().say("That is all.").stop(), None, "{format}");
        assert_eq!(chat.reasons("reminder-held"), ["no-progress"]);
    }
}

#[test]
fn r13_it_may_stop_at_a_question_in_english_or_japanese() {
    for words in [
        "Shall I go on?",
        "**Which one?**\n",
        "Which do you prefer?\n\n1. Postgres\n2. SQLite",
        "Is that right? Let me know.",
        "続けますか？",
        "どちらにしますか？\n・A案\n・B案",
        "このまま進めてよろしいでしょうか。",
    ] {
        assert_eq!(planned().say(words).stop(), None, "{words}");
    }
}

#[test]
fn r13_a_question_mark_elsewhere_is_no_question() {
    for words in [
        "I used `a?.b` and /x?y=1.",
        "Was it the lexer?\nIt was, and it is fixed.",
        "完了しました。",
    ] {
        assert!(planned().say(words).stop().is_some(), "{words}");
    }
}

#[test]
fn r13_it_may_stop_when_only_blocked_tasks_remain_or_tasks_that_wait_for_them() {
    assert_eq!(planned().write(&[("A", "blocked"), ("B", "completed")]).say("Stuck.").stop(), None);
    let mut chat = Conversation::default();
    chat.step([
        call("TaskCreate", json!({ "subject": "A" })),
        call("TaskCreate", json!({ "subject": "B" })),
        call("TaskUpdate", json!({ "taskId": "1", "status": "blocked", "addBlocks": ["2"] })),
    ]);
    assert_eq!(chat.say("Stuck.").stop(), None);
    assert_eq!(chat.reasons("reminder-held"), ["blocked"]);
}

#[test]
fn r14_it_may_stop_as_a_sub_agent_without_the_task_tool_or_with_reminders_off() {
    assert_eq!(planned().say("Done.").stop_with(json!({ "tools": ["Read"] })), None);
    assert_eq!(planned().say("Done.").stop_with(json!({ "agent": "sub" })), None);
    assert_eq!(Conversation::with_reminders(json!(false)).planned(0).say("Done.").stop(), None);
}

#[test]
fn it_may_stop_after_an_abort() {
    assert_eq!(planned().say("I was").stop_with(json!({ "aborted": true })), None);
    let aborted = json!({ "role": "assistant", "content": [], "stopReason": "aborted" });
    assert_eq!(Conversation::new(&PI, json!({})).planned(0).add([aborted]).stop(), None);
}

#[test]
fn an_agent_in_the_middle_of_a_tool_call_is_not_sent_on() {
    let mut chat = planned();
    assert_eq!(chat.stop(), None);
    chat.history.pop();
    assert_eq!(chat.stop(), None);
}

#[test]
fn a_continuation_takes_the_place_of_a_due_reminder_and_starts_the_cooldown() {
    let mut chat = Conversation::default().planned(6);
    assert_eq!(blocks_in(&chat.say("Done.").stop().unwrap()).len(), 1);
    chat.request();
    assert_eq!(chat.idle(9), [9]);
}

#[test]
fn an_unanswered_continuation_is_left_out_where_two_user_messages_would_be_refused() {
    for (model, blocks) in [("ministral-8b", 0), ("gpt-5", 1)] {
        let chat = Conversation::new(&OPENAI_CHAT, json!({}));
        let mut chat = chat.in_context(json!({ "model": model })).planned(0);
        chat.say("Done.").stop();
        assert_eq!(chat.user("Wait.").blocks().len(), blocks, "{model}");
    }
}

#[test]
fn the_contexts_format_gives_the_shape_of_a_continuation_where_the_messages_cannot() {
    let mut chat = Conversation::default();
    let list = json!([{ "id": "1", "subject": "Ship", "status": "pending" }]);
    chat.tap.tracker.set_tasks((&list).into()).unwrap();
    let sent = chat.add_reply("Done.").stop_with(json!({ "format": "ai-sdk" })).unwrap();
    assert_eq!(sent.last().unwrap()["content"][0]["type"], "text");
}
