use serde_json::json;

use crate::session::Session;

const SUMMARY: &str = "- The user again asked for **integer cents**,\n  not floats.";
const HINT: &str = "Amounts in cents keep coming up; worth keeping?";

fn verdict(reply: &str) -> &'static str {
    Session::new(json!({})).verdict(SUMMARY, reply)
}

fn shown(reply: &str) -> (String, Option<String>, Option<String>) {
    let record = Session::new(json!({})).exchange(SUMMARY, reply).1.shown.expect(reply);
    (record.content, record.rule, record.evidence)
}

#[test]
fn h3_every_spelling_of_none_is_silence() {
    for reply in [
        "NONE",
        "**NONE**",
        "NONE.",
        "none",
        "ＮＯＮＥ",
        "なし。",
        "特になし",
        "Nothing recurs.\nNONE",
        "Nothing recurs. NONE",
        "NONE\n\nThe summary holds only passing fixes.",
        "NONE - nothing recurs",
        "Answer: NONE",
        "HINT: NONE",
        "```\nNONE\n```",
        "\"NONE\"",
        "",
        " \n",
    ] {
        assert_eq!(verdict(reply), "none", "{reply:?}");
    }
}

#[test]
fn h3_a_sentence_with_none_in_it_is_a_hint() {
    for reply in [
        "None of the tests may use the network",
        "The default log level is none.",
        "レビューなしでマージしない。",
    ] {
        assert_eq!(shown(reply), (reply.into(), None, None));
    }
}

#[test]
fn h4_thinking_and_fences_are_looked_past() {
    for reply in [
        format!("<think>Is it NONE?\nNONE</think>\n{HINT}"),
        format!("The opening tag was in the template.</think>{HINT}"),
        format!("```text\n{HINT}\n```\nI hope that this helps!"),
        format!("Sure:\n```\nHINT: {HINT}\n```\nOtherwise NONE."),
        format!("\"{HINT}\""),
    ] {
        assert_eq!(shown(&reply).0, HINT);
    }
}

#[test]
fn h4_an_unclosed_think_block_is_unreadable_and_not_none() {
    assert_eq!(verdict("<think>Perhaps cents. Or NONE"), "unreadable");
}

#[test]
fn labels_are_read_however_they_are_dressed() {
    let expected =
        (HINT.into(), Some("Use cents.".into()), Some("integer cents, not floats".into()));
    for reply in [
        format!("HINT: {HINT}\nRULE: Use cents.\nQUOTE: integer cents, not floats"),
        format!(
            "**Hint:** {HINT}\r\n**Rule**: - Use cents.\r\n- quote： “integer cents, not floats”"
        ),
        format!("{HINT}\nRULE: Use cents.\nQUOTE: \"integer cents, not floats\"\nCONFLICT: NONE"),
    ] {
        assert_eq!(shown(&reply), expected);
    }
}

#[test]
fn h11_a_whole_file_is_no_hint() {
    for reply in [
        "# Project Memory\n\n- Use cents.\n- Use pnpm.",
        "# Memory",
        &"Use cents. ".repeat(100),
        r#"{"memory": "Use cents."}"#,
    ] {
        assert_eq!(verdict(reply), "unreadable", "{reply}");
    }
}

#[test]
fn h13_a_quote_that_is_not_in_the_summary_means_no_hint() {
    for quote in ["the user demanded cents", "the"] {
        assert_eq!(
            verdict(&format!("HINT: {HINT}\nRULE: Use cents.\nQUOTE: {quote}")),
            "false-quote"
        );
    }
}

#[test]
fn scores_apologies_and_chatter_are_not_shown() {
    assert_eq!(verdict("I'm sorry, but I cannot read the code."), "unreadable");
    assert_eq!(verdict(&"That is a very good question to ask. ".repeat(3)), "unreadable");
    assert_eq!(
        verdict("Units, e.g. cents, keep coming up in reviews. Shall we keep that rule?"),
        "shown"
    );
    assert_eq!(verdict(&format!("{HINT} (Confidence: 0.9)")), "unreadable");
}

#[test]
fn nothing_in_a_hint_can_steer_a_terminal_or_hide_words() {
    assert_eq!(shown("Use\u{1b}[2J\u{7} cents\u{202e}\u{e0041}.").0, "Use cents.");
}
