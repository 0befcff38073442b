//! The versions that a snapshot carries: of its format, and of the timing that it follows.

use shouldertap::error::Code;

use crate::support::*;

fn with_timing(version: u32) -> Json {
    let mut snapshot = Conversation::default().planned(1).snapshot();
    snapshot["reminders"]["rules"] = version.into();
    snapshot
}

#[test]
fn it_keeps_the_version_of_its_timing_when_the_options_no_longer_name_one() {
    let mut chat = Conversation::with_reminders(json!({ "version": 1 })).planned(9);
    assert_eq!(chat.snapshot()["reminders"]["rules"], 1);
    let sent = chat.request();
    chat.options = json!({});
    assert_eq!(chat.restore().request(), sent);
    assert_eq!(chat.snapshot()["reminders"]["rules"], 1);
}

#[test]
fn a_timing_that_this_release_does_not_have_is_refused() {
    for version in [0, 99] {
        let opened = new_tap(&json!({ "snapshot": with_timing(version) }));
        assert_refused(opened, Code::BadSnapshot, &format!("timing version {version}"));
    }
    let named = new_tap(&json!({ "reminders": { "version": 99 } }));
    assert_refused(named, Code::InvalidOption, "reminders.version");
}

#[test]
fn a_version_that_the_options_name_outranks_the_stored_one() {
    let mut chat = Conversation::with_reminders(json!({ "version": 1 }));
    assert_eq!(chat.restore_from(with_timing(99)).snapshot()["reminders"]["rules"], 1);
}

#[test]
fn a_format_from_a_later_release_is_refused_as_such() {
    let opened = new_tap(&json!({ "snapshot": { "version": 99, "unknown": true } }));
    assert_refused(opened, Code::BadSnapshot, "snapshot.version is 99");
}
