use crate::agent::Agent;
use serde_json::json;
use shouldertap::error::Code;
use shouldertap::tap::Tap;
use shouldertap::tasks::{Status, checklist};

#[test]
fn sticky_reminders_back_off_and_stop() {
    assert_eq!(Agent::planning(json!({})).work(100), [8, 16, 32]);
}

#[test]
fn ephemeral_reminders_keep_their_pace() {
    assert_eq!(Agent::planning(json!({ "mode": "ephemeral" })).work(33), [8, 16, 24, 32]);
}

#[test]
fn a_write_starts_the_count_again() {
    let mut agent = Agent::planning(json!({}));
    agent.work(7);
    agent.write("in_progress");
    assert_eq!(agent.work(8), [8]);
}

#[test]
fn a_finished_list_is_left_alone() {
    let mut agent = Agent::planning(json!({}));
    agent.write("completed");
    assert!(agent.work(50).is_empty());
}

#[test]
fn a_new_tap_puts_the_same_reminders_on_the_same_messages() {
    let mut agent = Agent::planning(json!({}));
    agent.work(20);
    let sent = agent.request();
    agent.tap = Tap::new((&json!({})).into()).unwrap();
    assert_eq!(agent.request(), sent);
    assert_eq!(sent.iter().map(|(position, _)| *position).collect::<Vec<_>>(), [16, 32]);
}

#[test]
fn a_snapshot_carries_the_tasks_through_a_compaction() {
    let mut agent = Agent::planning(json!({}));
    agent.work(1);
    agent.tap = Tap::new((&json!({ "snapshot": agent.tap.snapshot() })).into()).unwrap();
    agent.history = vec![json!({ "role": "user", "content": "A summary." })];
    assert!(agent.request()[0].1.contains("#1 [pending] Ship"));
}

#[test]
fn a_snapshot_from_a_later_release_is_refused() {
    let error = Tap::new((&json!({ "snapshot": { "version": 2 } })).into()).err().unwrap();
    assert_eq!(error.code, Code::BadSnapshot);
}

#[test]
fn a_checklist_is_read_in_any_list_style() {
    let tasks = checklist::parse("\u{feff}* [ ] 設計\r\n\t1. [X] b\n[-] c\nA note\n- [?] d\n- [ ]")
        .unwrap();
    let read: Vec<_> = tasks.iter().map(|task| (task.subject.as_str(), task.status)).collect();
    assert_eq!(
        read,
        [("設計", Status::Pending), ("b", Status::Completed), ("c", Status::InProgress)]
    );
}
