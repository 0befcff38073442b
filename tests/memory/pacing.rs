use serde_json::json;
use shouldertap::error::Code;
use shouldertap::memory::HostLayers;

use crate::session::*;

#[test]
fn after_a_hint_the_next_waits_for_eight_turns() {
    let (mut session, _) = Session::hinted(HINT);
    session.tap.note_request(7, 14);
    assert_eq!(session.verdict("Two", OTHER_SENTENCE), "cooldown");
    assert!(session.calls.is_empty());
    session.tap.note_request(1, 2);
    assert_eq!(session.verdict("Three", OTHER_SENTENCE), "shown");
}

#[test]
fn or_for_three_more_changed_summaries() {
    let (mut session, _) = Session::hinted(HINT);
    for summary in ["Two", "Two", "Three", "Three\n"] {
        assert_eq!(session.verdict(summary, OTHER_SENTENCE), "cooldown");
    }
    assert_eq!(session.verdict("Four", OTHER_SENTENCE), "shown");
}

#[test]
fn cooldown_0_turns_the_wait_off() {
    let mut session = Session::with(json!({ "hints": { "cooldown": 0 } }), json!({}));
    assert_eq!(session.verdict(SUMMARY, HINT), "shown");
    assert_eq!(session.verdict("Two", OTHER_SENTENCE), "shown");
}

#[test]
fn refreshing_the_hint_ignores_the_cooldown() {
    let (mut session, _) = Session::hinted(HINT);
    session.summarise("Two", OTHER_SENTENCE);
    assert_eq!(
        verdict(&session.step(OTHER_SENTENCE, |it, layers| it.refresh_hint(layers)).unwrap()),
        "shown"
    );
    assert!(session.last_prompt().contains("Summary\nTwo\n\n# Earlier Hints\n- Amounts in cents"));
}

#[test]
fn no_call_is_made_when_hints_are_off_or_there_is_no_summary() {
    for (hints, summary, reason) in [(false, SUMMARY, "off"), (true, " \n", "no-summary")] {
        let mut session = Session::with(json!({ "hints": hints }), json!({}));
        assert_eq!(session.verdict(summary, HINT), reason);
        assert_eq!(
            verdict(&session.step(HINT, |it, layers| it.refresh_hint(layers)).unwrap()),
            reason
        );
        assert!(session.calls.is_empty());
    }
}

#[test]
fn h10_one_summary_a_hundred_times_costs_one_call_until_a_layer_changes() {
    let mut session = Session::new(json!({}));
    for _ in 0..100 {
        session.summarise(SUMMARY, "NONE");
    }
    session.restart();
    assert_eq!((session.verdict(SUMMARY, "NONE"), session.calls.len()), ("unchanged", 1));
    session.layers = record(json!({ "memory": "- Use pnpm." }));
    assert_eq!((session.verdict(SUMMARY, "NONE"), session.calls.len()), ("none", 2));
}

#[test]
fn h10_calls_thin_out_while_the_model_fails_or_has_nothing_to_say() {
    for (reply, most) in [(FAILS, 12), ("NONE", 36)] {
        let mut session = Session::with(json!({}), json!({}));
        for day in 0..100 {
            session.summarise(&format!("Day {day}"), reply);
        }
        assert!((6..=most).contains(&session.calls.len()), "{} calls", session.calls.len());
        let verdicts = (100..120).map(|day| session.verdict(&format!("Day {day}"), SENTENCE));
        assert_eq!(verdicts.filter(|verdict| *verdict == "shown").count(), 1);
    }
}

#[test]
fn h10_one_call_is_in_flight_and_its_quote_is_checked_against_its_own_summary() {
    let (mut session, layers) = (Session::new(json!({})), HostLayers::default());
    let first = session.companion().on_summary_refreshed(SUMMARY, &layers).ask.unwrap();
    assert_eq!(session.companion().refresh_hint(&layers).err().unwrap().code, Code::Busy);
    assert_eq!(session.verdict("Newer", HINT), "busy");
    assert_eq!(verdict(&session.companion().answer(first.ticket, answer(HINT)).unwrap()), "shown");
    assert_eq!(json!(session.companion().summary())["text"], "Newer");
}
