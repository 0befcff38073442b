//! Several prompts, and several runs.

use serde_json::json;
use shouldertap::error::Code;

use crate::run::{PNPM, Run, STAMP, counted, messages};

/// A model that names `rule` if at least `least` messages hold one of `words`.
fn citing(rule: &str, words: &[&str], least: usize, prompt: &str) -> String {
    let shows = |(_, text): &(&str, &str)| words.iter().any(|word| text.contains(word));
    let numbers: Vec<_> = messages(prompt).into_iter().filter(shows).map(|it| it.0).collect();
    if numbers.len() < least {
        "NONE".into()
    } else {
        format!("RULE: {rule}\nSAID: {}", numbers.join(","))
    }
}

fn far_apart(first: &str, last: &str) -> Run {
    let mut run = Run::of(&[first]);
    (0..400)
        .for_each(|number| run.say(&format!("f{number}"), &format!("What is in ticket {number}?")));
    run.say("last", last);
    run.prompt_tokens = 2_000;
    run
}

#[test]
fn a_rule_named_in_one_part_is_known_in_the_next() {
    let mut run = far_apart("Amounts are always integer cents.", "No floats for money!");
    let prompts = run.ask(|prompt| citing("Store cents.", &["cents", "floats"], 1, prompt));
    assert!(prompts.len() > 2 && prompts.iter().all(|(prompt, _)| prompt.len() <= 7_000));
    assert!(prompts.last().unwrap().0.contains("# Known Rules\n- Store cents.\n"));
    assert_eq!(counted(&run.judged("")), ["Store cents. (2)"]);
}

#[test]
fn requests_that_mean_nothing_alone_meet_across_parts() {
    let mut run = far_apart("sort the imports", "Please sort imports");
    run.ask(|prompt| citing("Sort imports.", &["imports"], 2, prompt));
    assert_eq!(counted(&run.judged("")), ["Sort imports. (2)"]);
}

#[test]
fn a_later_run_sends_only_what_is_new_and_adds_it_up() {
    let mut run = Run::of(&[PNPM[0], "Add a dark theme."]);
    assert!(run.judged("RULE: Use pnpm.\nSAID: 1").is_empty());
    run.restart();
    run.say("c0", PNPM[0]);
    assert!(run.sent().is_empty());

    run.say("later", PNPM[1]);
    let prompts = run.ask(|_| "RULE: Use pnpm.\nSAID: 1".into());
    assert_eq!(messages(&prompts[0].0), [("1", PNPM[1])]);
    assert_eq!(counted(&run.judged("")), ["Use pnpm. (2)"]);
}

#[test]
fn words_that_were_passed_over_are_asked_about_when_they_come_again() {
    let mut run = Run::of(&[PNPM[0]]);
    run.sent();
    run.say("later", PNPM[0]);
    assert_eq!(run.sent(), ["(in 2 conversations) Use pnpm here, not npm."]);
}

#[test]
fn a_secret_is_masked_in_what_was_read_before_it_was_named() {
    let mut run = Run::of(&["Log in with hunter42x9 first.", "DB_PASSWORD=hunter42x9"]);
    assert_eq!(run.sent()[0], "Log in with [secret] first.");
    assert!(!run.notes().to_string().contains("hunter42x9"));
}

#[test]
fn a_plain_looking_password_is_still_known_in_a_later_run() {
    let named = ["The password is Fake42.", "DB_PASSWORD=hunter42x9"];
    let mut first = Run::of(&named);
    first.sent();

    let mut later = Run::of(&[]);
    later.restart_from(&first.notes()).unwrap();
    later.say("new", "Log in with Fake42 again.");
    assert_eq!(["c0", "c1"].map(|name| later.learner.has_read(name, STAMP)), [false, true]);
    later.say("c0", named[0]);
    assert_eq!(later.sent(), ["Log in with [secret] again."]);
    assert!(!later.notes().to_string().contains("Fake42"));
}

#[test]
fn full_notes_drop_old_words_that_showed_no_rule_and_keep_the_rest() {
    let mut run = Run::of(&["Add a dark theme.", PNPM[0], PNPM[1]]);
    run.judged("RULE: Use pnpm.\nSAID: 2, 3");
    run.say("unjudged", "Sort the imports.");
    let mut notes = run.notes();
    notes["passages"].as_array_mut().unwrap().push(json!({
        "text": "Carry on with it.", "by_person": true, "judged": true,
    }));
    let filler = json!({ "passage": 4, "transcript": 0, "time": "" });
    notes["sayings"].as_array_mut().unwrap().resize(60_000, filler);
    notes["saved"] = json!([["h1", 3]]);
    run.restart_from(&notes).unwrap();

    run.say("new", "Keep dates in UTC.");
    run.say("c0", "Add a dark theme.");
    let notes = run.notes();
    assert_eq!(notes["sayings"].as_array().unwrap().len(), 45_001);
    assert_eq!(notes["saved"], json!([["h1", 2]]));
    assert_eq!(run.sent(), ["Sort the imports.", "Keep dates in UTC."]);
    let suggestions = run.judged("");
    assert_eq!(counted(&suggestions), ["Use pnpm. (2)"]);
    let quotes = suggestions[0]["quotes"].as_array().unwrap();
    assert_eq!(quotes.iter().map(|it| &it["text"]).collect::<Vec<_>>(), PNPM);
}

#[test]
fn notes_of_format_1_open() {
    let transcript = |name, at| json!({ "name": name, "source": "pi", "stamp": "1", "conversation": at, "ids": "ab " });
    let mut notes = json!({
        "version": 1,
        "transcripts": [transcript("a", 0), transcript("b", 1)],
        "passages": [{ "text": "pnpm, please", "by_person": true, "judged": true }],
        "sayings": [{ "passage": 0, "transcript": 0, "time": "" }, { "passage": 0, "transcript": 1, "time": "" }],
        "findings": [{ "rule": "Use pnpm.", "passages": [0, 77], "memory_line": "", "contradicts": false }],
        "saved": [["h1", 2]],
    });
    let mut run = Run::of(&[]);
    run.restart_from(&notes).unwrap();
    assert_eq!(run.notes(), notes);
    assert_eq!(counted(&run.judged("")), ["Use pnpm. (2)"]);
    notes["version"] = json!(2);
    assert_eq!(run.restart_from(&notes).unwrap_err().code, Code::BadSnapshot);
}

#[test]
fn words_of_transcripts_that_are_not_named_are_in_no_prompt() {
    let mut run = Run::of(&["Bill the other client weekly"; 2]);
    let declined = run.offline().remove(0);
    run.dismiss(&declined);
    run.say("own", PNPM[0]);
    run.only = Some(vec!["own".into()]);
    let prompts = run.ask(|_| "NONE".into());
    assert_eq!(messages(&prompts[0].0), [("1", PNPM[0])]);
    assert!(!prompts[0].0.contains("client"));
}

#[test]
fn other_notes_are_absorbed_once_with_their_answers() {
    let mut other = Run::of(&[PNPM[0]]);
    other.say("theirs", PNPM[1]);
    other.judged("RULE: Use pnpm.\nSAID: 1, 2");
    let mut run = Run::of(&[PNPM[0], "Add a dark theme."]);
    run.learner.absorb((&other.notes()).into()).unwrap();
    let once = run.notes();
    run.learner.absorb((&other.notes()).into()).unwrap();
    assert_eq!(run.notes(), once);
    assert_eq!(run.sent(), ["Add a dark theme."]);
    assert_eq!(counted(&run.judged("")), ["Use pnpm. (2)"]);
}

#[test]
fn asking_again_sends_all_and_keeps_what_was_found() {
    let mut run = Run::of(&PNPM);
    run.judged("RULE: Use pnpm.\nSAID: 1, 2");
    run.learner.ask_again();
    assert_eq!(run.sent(), PNPM);
    assert_eq!(counted(&run.judged("")), ["Use pnpm. (2)"]);
}
