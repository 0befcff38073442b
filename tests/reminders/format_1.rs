//! What the release with snapshot format 1 stored and sent. That release made every expectation.

use crate::support::*;

const STICKY: &str = include_str!("../golden/v1/sticky.jsonl");
const SNAPSHOTS: &str = include_str!("../golden/v1/snapshots.jsonl");
const CONTINUED: &str = include_str!("../golden/v1-continued/conversations.jsonl");

fn cases(lines: &str) -> impl Iterator<Item = Json> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn opened(case: &Json) -> Conversation {
    let options = Json::from(case["options"].as_object().cloned().unwrap_or_default());
    let mut chat = Conversation::new(&ANTHROPIC, options);
    chat.restore_from(case["snapshot"].clone());
    chat
}

#[track_caller]
fn assert_sent(chat: &mut Conversation, step: &Json, name: &str) {
    chat.history = step["history"].as_array().unwrap().clone();
    assert_eq!(json!(chat.request_with(step["context"].clone())), step["sent"], "{name}");
}

/// Goes on with a stored conversation: as it is, after the snapshot was stored again as format 2
/// before any request, and with a restore before every step.
fn assert_continued(name: &str) {
    let case = cases(CONTINUED).find(|case| case["name"] == name).unwrap();
    assert_eq!(case["snapshot"]["version"], 1);
    for restores in [0, 1, usize::MAX] {
        let mut chat = opened(&case);
        for (at, step) in case["steps"].as_array().unwrap().iter().enumerate() {
            let name = format!("step {at}, restored before the first {restores}");
            if at < restores {
                chat.restore();
            }
            match step.get("reported") {
                Some(call) => drop(chat.report(call.clone())),
                None => assert_sent(&mut chat, step, &name),
            }
            assert_eq!(json!(chat.tap.tracker.tasks()), step["tasks"], "{name}");
            assert_eq!(json!(chat.tap.tracker.standing().due_in), step["dueIn"], "{name}");
        }
        assert_eq!(json!(chat.reasons("history")), case["historyEvents"]);
    }
}

#[test]
fn sticky_reminders_keep_their_text_and_place() {
    for case in cases(STICKY) {
        assert_sent(&mut opened(&case), &case, &case["name"].to_string());
    }
}

#[test]
fn a_snapshot_opens_whole_also_when_it_was_stored_again_before_any_request() {
    for case in cases(SNAPSHOTS) {
        let (mut direct, mut stored_again) = (opened(&case), opened(&case));
        let snapshot = stored_again.restore().snapshot();
        assert_eq!((&snapshot["version"], &snapshot["reminders"]["rules"]), (&json!(3), &json!(1)));
        for chat in [&mut direct, &mut stored_again] {
            assert_sent(chat, &case, &case["name"].to_string());
            assert_eq!(json!(chat.tap.tracker.tasks()), case["tasks"], "{}", case["name"]);
        }
    }
}

#[test]
fn a_waiting_call_is_answered_by_a_bare_report() {
    assert_continued("a waiting call, answered by a bare report");
}

#[test]
fn a_waiting_call_without_an_id_is_answered_by_a_bare_report() {
    assert_continued("a waiting call without an id, answered by a bare report");
}

#[test]
fn a_reported_call_is_recognised_when_the_history_shows_it() {
    assert_continued("a reported call that the history shows later");
}

#[test]
fn calls_without_ids_are_recognised() {
    assert_continued("calls without ids");
}

#[test]
fn a_window_that_has_slid_slides_on() {
    assert_continued("a slid window");
}

#[test]
fn a_history_that_the_provider_holds_goes_on() {
    assert_continued("a history that the provider holds");
}

#[test]
fn a_history_that_the_provider_held_can_be_sent_whole() {
    assert_continued("a history that the provider held, sent whole");
}

#[test]
fn a_compaction_can_be_undone() {
    assert_continued("an undone compaction");
}

#[test]
fn a_compaction_does_not_apply_the_calls_in_its_kept_tail_again() {
    assert_continued("a compaction that keeps a tail");
}

#[test]
fn a_rewind_keeps_what_the_host_said_before_it() {
    assert_continued("a rewind");
}
