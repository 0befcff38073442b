//! A new tap, with no snapshot, on an old history.

use crate::support::*;

fn resumed(reminders: Json) -> Conversation {
    let mut chat = Conversation::with_reminders(reminders).planned(12);
    chat.restore_from(Json::Null).sent.clear();
    chat
}

#[test]
fn by_default_it_rebuilds_the_counters_and_the_earlier_reminders() {
    let mut chat = resumed(json!({}));
    assert_eq!(chat.blocks().len(), 1);
    assert_eq!(chat.idle(8), [4]);
}

#[test]
fn with_reset_or_in_ephemeral_mode_it_reads_the_tasks_and_counts_from_zero() {
    for reminders in [json!({ "resume": "reset" }), json!({ "mode": "ephemeral" })] {
        let mut chat = resumed(reminders);
        assert_eq!(chat.idle(9), [8], "{}", chat.options);
        assert_eq!(chat.tasks_now().len(), 2);
    }
}
