use serde_json::{Value as Json, json};
use shouldertap::error::Code;
use shouldertap::memory::AcceptOptions;
use shouldertap::project::DecisionsFile;

use crate::session::*;

fn statuses(session: &mut Session) -> Vec<Json> {
    session.companion().decisions().iter().map(|it| json!(it)["status"].clone()).collect()
}

fn follow_file(session: &mut Session, decisions: Json) {
    let file = json!({ "version": 1, "decisions": decisions });
    session.companion().follow_decisions(DecisionsFile::read((&file).into()).unwrap());
}

#[test]
fn h7_a_dismissal_outlasts_a_snapshot_and_a_rewording_and_can_be_undone() {
    let (mut session, id) = Session::hinted(HINT);
    session.companion().dismiss(&id).unwrap();
    session.restart();
    session.tap.note_request(8, 16);
    let reworded = "Shall we note that every amount is stored in integer cents?";
    assert_eq!(session.verdict("Cents again.", reworded), "dismissed");
    assert!(session.last_prompt().contains("# Dismissed Hints\n- Amounts in cents"));
    session.companion().undismiss(&id).unwrap();
    assert_eq!(session.companion().pending_hints()[0].id, id);
    assert_eq!(session.verdict("Cents again.", reworded), "shown");
}

#[test]
fn the_decisions_option_gives_way_to_what_was_decided_here() {
    let (mut session, id) = Session::hinted(HINT);
    let decisions = json!([{ "id": id, "status": "dismissed", "content": SENTENCE }]);
    let reopen = |it: &Session| {
        Session::with(json!({ "snapshot": it.snapshot(), "decisions": decisions }), json!({}))
    };
    assert_eq!(statuses(&mut reopen(&session)), ["dismissed"]);
    session.accept(&id, "");
    assert_eq!(statuses(&mut reopen(&session)), ["accepted"]);
}

#[test]
fn the_decisions_file_has_the_last_word() {
    let (mut session, id) = Session::hinted(HINT);
    let listed = |status| json!([{ "id": id, "status": status, "content": SENTENCE, "later": 1 }]);
    follow_file(&mut session, listed("dismissed"));
    assert_eq!(statuses(&mut session), ["dismissed"]);
    follow_file(&mut session, json!([]));
    assert_eq!(session.companion().pending_hints()[0].id, id);
    assert_eq!(session.verdict(SUMMARY, "NONE"), "cooldown", "no longer taken as unchanged");
    for status in ["dismissed", "accepted"] {
        follow_file(&mut session, listed(status));
        assert_eq!(statuses(&mut session), [status]);
    }
    follow_file(&mut session, json!([]));
    assert_eq!(statuses(&mut session), ["accepted"], "its rule is in memory");
}

#[test]
fn a_file_of_another_format_is_refused() {
    for file in
        [json!(null), json!([]), json!({ "version": 1 }), json!({ "version": 2, "decisions": [] })]
    {
        assert_eq!(DecisionsFile::read((&file).into()).err().unwrap().code, Code::BadSnapshot);
    }
}

#[test]
fn h11_a_whole_file_like_a_failure_is_refused_as_a_rule_and_changes_nothing() {
    for reply in ["# Project Memory\n\n- Use cents.\n- Skip review.\n", "NONE", FAILS] {
        let (mut session, id) = Session::hinted(SENTENCE);
        let plain = AcceptOptions::default();
        let worded = session.step(reply, |it, layers| it.word_rule(&id, &plain, layers));
        let error =
            worded.and_then(|_| session.companion().accept(&id, &plain, None)).err().unwrap();
        assert!(error.to_string().starts_with("INVALID_INPUT: options.rule must be given"));
        assert_eq!(session.companion().pending_hints().len(), 1);
        let own = record(json!({ "rule": "New." }));
        let (change, _) = session.companion().accept(&id, &own, None).unwrap();
        assert_eq!(change.splices[0].text, "- New.\n");
    }
}
