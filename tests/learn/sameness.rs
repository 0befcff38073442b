//! Shared words do not make two rules the same.

use serde_json::json;

use crate::run::{PNPM, Run, counted};

/// Each pair differs in one word, or in the order of two.
const NEAR_MISSES: [(&str, &str); 10] = [
    ("Open pull requests against develop.", "Open pull requests against main."),
    ("Merge main into develop.", "Merge develop into main."),
    ("Run the linter before each commit.", "Run the linter after each commit."),
    ("Document the internal modules.", "Document the interface modules."),
    ("プルリクエストは develop に出す。", "プルリクエストは main に出す。"),
    ("main を develop にマージする。", "develop を main にマージする。"),
    (
        "Generierte Dateien im Ordner dist nicht committen.",
        "Generierte Dateien im Ordner dist committen.",
    ),
    ("Für Pakete pnpm statt npm verwenden.", "Für Pakete npm statt pnpm verwenden."),
    ("Не коммить сгенерированные файлы проекта.", "Коммить сгенерированные файлы проекта."),
    ("不要提交生成的文件。", "要提交生成的文件。"),
];

#[test]
fn a_rule_that_differs_in_a_word_is_not_merged() {
    for (once, twice) in NEAR_MISSES {
        let reply = format!("RULE: {once}\nSAID: 1\nRULE: {twice}\nSAID: 2");
        let mut run = Run::of(&[once, twice, twice]);
        assert_eq!(counted(&run.offline()), [format!("{twice} (2)")]);
        assert_eq!(counted(&run.judged(&reply)), [format!("{twice} (2)")]);
    }
}

#[test]
fn nor_is_it_hidden_by_a_never_or_by_memory() {
    for (old, new) in NEAR_MISSES {
        let mut run = Run::of(&[old, old]).with_memory(&format!("- {old}"));
        let declined = run.judged(&format!("RULE: {old}\nSAID: 1")).remove(0);
        run.dismiss(&declined);
        ["a", "b"].iter().for_each(|name| run.say(name, new));
        let shown = run.judged(&format!("RULE: {new}\nSAID: 1"));
        assert_eq!(counted(&shown), [format!("{new} (2)")]);
        assert_ne!(shown[0]["kind"], "repeated-despite-memory", "{new}");
    }
}

#[test]
fn the_model_says_which_known_rule_it_means() {
    let mut run = Run::of(&[PNPM[0]]);
    run.judged("RULE: Use pnpm.\nSAID: 1");
    run.say("later", "Please install with the fast client.");
    let reply = "RULE: Install with the fast client.\nSAID: 1\nSAME: Use pnpm.\nSCOPE: personal";
    let shown = run.judged(reply);
    assert_eq!(counted(&shown), ["Use pnpm. (2)"]);
    assert_eq!(shown[0]["personal"], true);
}

#[test]
fn a_rule_need_share_no_word_with_its_excerpts() {
    let mut run = Run::of(&["Тесты прогони сначала", "Опять без тестов отправил"]);
    assert_eq!(run.judged("RULE: Перед отправкой тестируй.\nSAID: 1, 2").len(), 1);
}

#[test]
fn memory_that_only_names_the_subject_does_not_hold_the_rule() {
    let mut run = Run::of(&["Add a changeset", "changeset please"]).with_memory("Uses changesets.");
    let reply = "RULE: Add a changeset whenever you change a package.\nSAID: 1, 2";
    assert_eq!(run.judged(reply)[0]["kind"], "new");
}

#[test]
fn only_what_was_said_after_a_line_entered_memory_counts_against_it() {
    let mut run = Run::of(&[]).with_memory("- Use pnpm.");
    for day in 1..=4 {
        let time = format!("2026-03-0{day}T00:00:00.000Z");
        run.read(&time, json!([{ "text": PNPM[0], "kind": "person", "time": time }]));
    }
    run.ask(|_| "RULE: Use pnpm.\nSAID: 1".into());
    for (day, expected) in [(2, vec!["Use pnpm. (2)"]), (4, vec![])] {
        run.dates.insert("Use pnpm.".into(), format!("2026-03-0{day}T12:00:00.000Z"));
        assert_eq!(counted(&run.judged("")), expected);
    }
}
