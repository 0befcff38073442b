use serde_json::json;

use crate::session::Session;

fn themes(session: &mut Session, summaries: &[&str]) -> String {
    let last = summaries.iter().map(|summary| session.prompt(summary)).last().unwrap();
    let themes = last.split_once("# Recurring Themes\n").map_or("", |(_, themes)| themes);
    themes.split("\n\n").next().unwrap().into()
}

#[test]
fn a_subject_worded_anew_recurs() {
    for [first, second] in [
        ["Prices must be integer cents.", "Changed the prices to integer cents again."],
        ["金額は整数の円で保持する。", "今回も金額を整数の円に直して保持した。"],
    ] {
        let found = themes(&mut Session::new(json!({})), &[first, "Something else.", second]);
        assert_eq!(found, format!("- {first} (summaries: 2, said by the person: 0)"));
    }
}

#[test]
fn carried_lines_counts_and_headings_do_not_recur() {
    let summaries = [
        "## Current work\n**Next steps:**\n- Prices must be integer cents.\n- All 12 tests pass\n- Login\n- Changed: src/app/main.ts, src/app/login.ts",
        "## Current work\n**Next steps:**\n* **Prices** must be integer cents\n- All 15 tests pass\n- Search",
        "## Other work\n- Export",
        "## Current work items\n**Next steps now:**\n- Prices must be integer cents.\n- All 19 tests pass\n- Changed: src/app/main.ts, src/app/export.ts",
    ];
    assert_eq!(themes(&mut Session::new(json!({})), &summaries), "");
}

#[test]
fn what_the_person_said_counts_for_more_and_may_be_quoted() {
    let mut session = Session::new(json!({ "excerpts": ["Prices are always integer cents."] }));
    let found = themes(&mut session, &["Built the cart."]);
    assert_eq!(found, "- Prices are always integer cents. (summaries: 0, said by the person: 1)");
    assert_eq!(
        session.verdict("Built more.", "HINT: Keep cents?\nQUOTE: always integer cents"),
        "shown"
    );
}

#[test]
fn h2_our_own_hint_is_no_evidence() {
    let hint = "Prices in integer cents keep coming up; worth saving?";
    let mut session = Session::new(json!({}));
    assert_eq!(session.verdict("Prices in integer cents.", hint), "shown");
    let echo = format!("The assistant asked: \"{hint}\"");
    assert_eq!(themes(&mut session, &[&echo]), "");
    let translated = "HINT: 金額は整数で持ちませんか？\nQUOTE: integer cents keep coming up";
    assert_eq!(session.verdict(&format!("{echo}\nMore."), translated), "own-hint");
    assert_eq!(session.verdict(&format!("{echo}\nStill more."), hint), "repeat");
}

#[test]
fn the_space_for_themes_is_bounded() {
    let mut session = Session::new(json!({}));
    let mut sizes = Vec::new();
    for round in 0..60 {
        let line = |line: u32| {
            format!(
                "- Module m{round}x{line} needs p{round}y{line} q{line}z{round} {}\n",
                "w".repeat((round * 20 + line) as usize % 190)
            )
        };
        session.summarise(&(0..20).map(line).collect::<String>(), "NONE");
        let themes = &session.snapshot()["memory"]["project"]["evidence"]["passages"];
        sizes.push(themes.as_array().unwrap().len());
    }
    assert!(sizes[0] < sizes[30]);
    assert_eq!(sizes[30], sizes[59]);
}
