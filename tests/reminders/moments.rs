//! Timing version 2: which requests get a reminder, and why.

use crate::support::*;

const LONG: &[(&str, &str)] =
    &[("Parse", "in_progress"), ("Check", "pending"), ("Emit", "pending"), ("Ship", "pending")];
const TWO_AT_ONCE: &[(&str, &str)] = &[("Parse", "in_progress"), ("Check", "in_progress")];

fn version_2(format: &'static Format, mode: &str) -> Conversation {
    Conversation::new(format, json!({ "reminders": { "version": 2, "mode": mode } }))
}

fn planned(idle: usize) -> Conversation {
    version_2(&ANTHROPIC, "sticky").planned(idle)
}

fn sub_agent() -> Call {
    call("Task", json!({ "prompt": "Look into it." }))
}

/// The reasons of all reminders, after one more request.
fn reasons(chat: &mut Conversation) -> Vec<&'static str> {
    chat.request();
    chat.reasons("reminder")
}

#[test]
fn a_short_list_is_left_alone_for_32_requests_at_a_time() {
    let mut chat = planned(0);
    assert_eq!(chat.idle(140), [32, 64, 96]);
    assert_eq!(chat.reasons("reminder"), ["idle"; 3]);
}

#[test]
fn the_person_speaking_is_a_moment_from_the_third_request_on() {
    for (format, mode) in FORMATS.iter().flat_map(|format| MODES.map(|mode| (format, mode))) {
        let speaks_after = |idle| {
            reasons(version_2(format, mode).planned(idle).say("Done.").user("And the docs?"))
        };
        assert_eq!(speaks_after(0), [""; 0], "{format} {mode}");
        assert_eq!(speaks_after(1), ["person-spoke"], "{format} {mode}");
    }
}

#[test]
fn a_sub_agent_returning_is_a_moment_from_the_fourth_request_on() {
    for (format, mode) in FORMATS.iter().flat_map(|format| MODES.map(|mode| (format, mode))) {
        let returns_after =
            |idle| reasons(version_2(format, mode).planned(idle).step([sub_agent(), read_file()]));
        assert_eq!(returns_after(1), [""; 0], "{format} {mode}");
        assert_eq!(returns_after(2), ["sub-agent-returned"], "{format} {mode}");
    }
}

#[test]
fn a_moment_that_came_too_early_or_was_held_is_not_made_up_for() {
    assert!(planned(0).step([sub_agent()]).idle(20).is_empty());
    assert!(planned(0).say("Done.").user("Go on.").idle(20).is_empty());
    let mut chat = planned(5);
    chat.say("Done.").user("Go on.").request_with(json!({ "hold": true }));
    assert!(chat.add_calls([read_file()]).idle(10).is_empty());
}

#[test]
fn a_sub_agent_in_the_background_has_not_returned() {
    for input in [json!({ "run_in_background": true }), json!({ "mode": "background" })] {
        assert!(reasons(planned(5).step([call("task", input)])).is_empty());
    }
}

#[test]
fn the_hosts_own_tool_can_be_named_as_a_sub_agent() {
    let options = json!({ "reminders": { "version": 2 }, "dialects": { "research": "Task" } });
    let mut chat = Conversation::new(&OPENAI_CHAT, options).planned(5);
    assert_eq!(reasons(chat.step([call("research", json!({}))])), ["sub-agent-returned"]);
    assert_eq!(chat.tasks_now().len(), 2);
}

#[test]
fn the_shape_of_the_list_is_worth_one_reminder() {
    let mut chat = planned(0);
    assert!(chat.write(&LONG[..3]).idle(30).is_empty());
    assert_eq!(chat.write(TWO_AT_ONCE).idle(40), [4, 36]);
    assert_eq!(chat.write(LONG).idle(39), [8]);
    assert_eq!(chat.reasons("reminder"), ["several-in-progress", "idle", "long-list"]);
}

#[test]
fn moments_keep_the_cooldown_and_the_limit() {
    let mut chat = planned(3);
    (0..100).for_each(|_| _ = chat.step([sub_agent()]));
    let reminders = chat.events().iter().filter(|event| event.kind == "reminder");
    assert_eq!(Vec::from_iter(reminders.filter_map(|event| event.request)), [6, 14, 30]);
}

#[test]
fn after_scales_every_threshold() {
    let mut chat = Conversation::with_reminders(json!({ "version": 2, "after": 16 }));
    assert_eq!(chat.write(LONG).idle(80), [16, 80]);
    assert_eq!(chat.write(OPEN).say("Done.").user("Go on.").idle(63), [63]);
}

#[test]
fn the_status_counts_down_to_what_the_list_alone_calls_for() {
    let due_in = |tasks| {
        let mut chat = planned(0);
        chat.write(tasks).request();
        chat.tap.tracker.standing().due_in
    };
    assert_eq!([OPEN, LONG, TWO_AT_ONCE].map(due_in), [Some(31), Some(7), Some(3)]);
}

#[test]
fn a_summary_is_not_the_person_speaking() {
    let mut chat = planned(5);
    chat.request();
    chat.history = ANTHROPIC.user("Summary: the parser is half done.");
    assert_eq!(reasons(&mut chat), ["compaction"]);
}

#[test]
fn a_history_at_the_provider_has_both_moments() {
    let mut chat = version_2(&OPENAI_RESPONSES, "sticky");
    chat.send(&OPENAI_RESPONSES.user("Build it."));
    chat.report(todo_write(OPEN).id("c0").bare());
    let is_reminded = |&request: &usize| {
        let id = format!("c{}", request - 1);
        if request == 5 {
            chat.report(sub_agent().id(&id).bare()).restore();
        }
        chat.history = match request {
            15 => OPENAI_RESPONSES.user("And the docs?"),
            _ => OPENAI_RESPONSES.answer(&[read_file().id(&id)]),
        };
        chat.context = json!({ "serverHistory": format!("resp_{request}") });
        let sent = chat.request();
        assert_eq!(chat.restore().request(), sent, "a retry");
        !blocks_in(&sent).is_empty()
    };
    assert_eq!(Vec::from_iter((1..=30).filter(is_reminded)), [5, 15]);
}

#[test]
fn a_snapshot_keeps_its_version_unless_the_options_name_another() {
    let reminded = |options: Json| {
        let mut chat = planned(1);
        chat.options = options;
        chat.restore().idle(10)
    };
    assert!(reminded(json!({})).is_empty());
    assert_eq!(reminded(json!({ "reminders": { "version": 1 } })), [7]);
}
