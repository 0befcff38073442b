//! Later, never and save.

use crate::run::{PNPM, Run, counted};

const REPLY: &str = "RULE: Use pnpm.\nSAID: 1, 2";

#[test]
fn a_suggestion_left_for_later_keeps_its_id() {
    let mut run = Run::of(&PNPM);
    let first = run.judged(REPLY);
    run.restart();
    assert_eq!(run.judged(""), first);
    assert_eq!(run.tap.companion(None).pending_hints().len(), 1);
}

#[test]
fn never_holds_in_any_wording() {
    let mut run = Run::of(&PNPM);
    let suggestion = run.judged(REPLY).remove(0);
    run.dismiss(&suggestion);
    run.restart();
    run.say("later", "Add a dark theme.");
    let reworded =
        "RULE: Install packages with the faster pnpm client.\nQUOTE: use pnpm\nSAME: Use pnpm.";
    let prompts = run.ask(|_| reworded.into());
    assert!(prompts[0].0.contains("# Declined Rules\n- Use pnpm.\n"));
    assert!(run.offline().is_empty());

    // Even when the notes are lost.
    run.restart_from(&serde_json::Value::Null).unwrap();
    run.say("a", PNPM[0]);
    run.say("b", PNPM[1]);
    assert!(run.judged(reworded).is_empty());
}

#[test]
fn never_said_offline_holds_for_a_model() {
    let mut run = Run::of(&PNPM);
    let suggestion = run.offline().remove(0);
    run.dismiss(&suggestion);
    let reply = format!("RULE: Install with pnpm.\nSAID: 1, 2\nSAME: {}", suggestion["rule"]);
    assert!(run.judged(&reply).is_empty());
}

#[test]
fn never_spares_another_rule_in_the_same_messages() {
    let mut run = Run::of(&["Use pnpm and sort imports"; 2]);
    let suggestions = run.judged("RULE: Use pnpm.\nSAID: 1\nRULE: Sort imports.\nSAID: 1");
    run.dismiss(&suggestions[0]);
    assert_eq!(counted(&run.judged("")), ["Sort imports. (2)"]);
}

#[test]
fn a_saved_rule_comes_back_only_if_it_has_to_be_said_again() {
    let mut run = Run::of(&PNPM);
    let suggestion = run.judged(REPLY).remove(0);
    run.accept(&suggestion);
    run = run.with_memory("- Use pnpm.");
    run.restart();
    run.say("third", PNPM[0]);
    assert!(run.offline().is_empty());
    run.restart();
    run.say("fourth", PNPM[1]);
    let again = run.judged("");
    assert_eq!(counted(&again), ["Use pnpm. (2)"]);
    assert_eq!(again[0]["kind"], "repeated-despite-memory");

    run.accept(&again[0]);
    run.restart();
    assert!(run.judged("").is_empty());
}

#[test]
fn never_to_an_everyday_request_spares_a_rule_said_beside_it() {
    let both = "Deploy to staging. Sort imports too.";
    let mut run = Run::of(&[both, both, "Imports are unsorted", "Why this order of imports?"]);
    let suggestion = run.offline().remove(0);
    assert_eq!(suggestion["rule"], "Deploy to staging.");
    run.dismiss(&suggestion);
    assert_eq!(counted(&run.judged("RULE: Sort imports.\nSAID: 1, 2, 3")), ["Sort imports. (4)"]);
}
