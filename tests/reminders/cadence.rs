//! Which requests get a reminder.

use crate::support::*;

/// One conversation for each mode, which has just written its list.
fn in_each_mode(format: &'static Format, reminders: Json) -> [Conversation; 2] {
    MODES.map(|mode| {
        let mut options = json!({ "reminders": reminders });
        options["reminders"]["mode"] = mode.into();
        Conversation::new(format, options).planned(0)
    })
}

fn by_default() -> [Conversation; 2] {
    in_each_mode(&ANTHROPIC, json!({}))
}

#[test]
fn the_first_reminder_is_on_the_eighth_request_since_the_write() {
    for format in FORMATS {
        for mut chat in in_each_mode(format, json!({})) {
            assert_eq!(chat.idle(8), [8], "{format} {}", chat.options);
        }
    }
}

#[test]
fn both_thresholds_can_be_tuned() {
    let tuned = json!({ "after": 2, "cooldown": 3, "backoff": 1, "limit": 4 });
    for mut chat in in_each_mode(&ANTHROPIC, tuned) {
        assert_eq!(chat.idle(20), [2, 5, 8, 11]);
    }
}

#[test]
fn a_write_starts_the_count_again() {
    for mut chat in by_default() {
        chat.idle(6);
        assert_eq!(chat.write(OPEN).idle(8), [8]);
    }
}

#[test]
fn a_failed_write_starts_the_count_again() {
    for mut chat in by_default() {
        chat.idle(5);
        assert_eq!(chat.step([todo_write(&[]).failed()]).idle(8), [8]);
    }
}

#[test]
fn reading_the_list_does_not_start_the_count_again() {
    for mut chat in by_default() {
        chat.idle(5);
        assert_eq!(chat.step([call("TaskGet", json!({ "taskId": "1" }))]).idle(8), [2]);
    }
}

#[test]
fn a_write_does_not_shorten_the_cooldown() {
    for mut chat in in_each_mode(&ANTHROPIC, json!({ "after": 2, "cooldown": 6 })) {
        assert_eq!(chat.idle(2), [2]);
        assert_eq!(chat.write(OPEN).idle(6), [5]);
    }
}

#[test]
fn r2_without_a_list_there_is_no_reminder() {
    for mode in MODES {
        assert!(Conversation::with_reminders(json!({ "mode": mode })).idle(50).is_empty());
    }
}

#[test]
fn r2_a_list_with_nothing_open_is_left_alone() {
    for mut chat in by_default() {
        chat.write(&[("a", "completed"), ("b", "cancelled"), ("c", "blocked")]);
        assert!(chat.idle(50).is_empty());
    }
}

#[test]
fn r5_ten_parallel_calls_are_one_request() {
    for mut chat in in_each_mode(&OPENAI_RESPONSES, json!({})) {
        assert_eq!(chat.step(vec![read_file(); 10]).idle(8), [7]);
    }
}

#[test]
fn r1_sticky_reminders_thin_out_inside_a_tool_loop_and_stop() {
    let mut chat = Conversation::default().planned(0);
    assert_eq!(chat.idle(100), [8, 16, 32]);
    assert_eq!(chat.write(OPEN).idle(20), [8, 16]);
}

#[test]
fn ephemeral_reminders_keep_their_pace_on_the_persons_latest_message() {
    let mut chat = Conversation::with_reminders(json!({ "mode": "ephemeral" })).planned(0);
    assert_eq!(chat.idle(39), [8, 16, 24, 32]);
    let sent = chat.request();
    assert!(sent[0]["content"].as_str().unwrap().starts_with("Build it.\n\n<system-reminder>"));
    assert_eq!(sent[1..], chat.history[1..]);
    assert!(chat.blocks().is_empty(), "an equal history is a new request");
}

#[test]
fn a_fractional_backoff_rounds_the_wait_up() {
    let reminders = json!({ "after": 3, "cooldown": 3, "backoff": 1.5, "limit": 100 });
    assert_eq!(Conversation::with_reminders(reminders).planned(0).idle(20), [3, 6, 11, 18]);
}

#[test]
fn with_reminders_off_the_list_is_followed_and_nothing_is_added() {
    let mut chat = Conversation::with_reminders(json!(false)).planned(0);
    assert!(chat.idle(20).is_empty());
    assert_eq!(chat.tasks_now().len(), OPEN.len());
}
