//! Reading a reply, and holding it to what was said.

use crate::run::{PNPM, Run, counted};

fn judged(reply: &str) -> Vec<String> {
    counted(&Run::of(&[PNPM[0], PNPM[1], "Add a dark theme."]).judged(reply))
}

#[test]
fn sloppy_forms_are_understood() {
    for reply in [
        "RULE: Use pnpm.\nSAID: 1, 2\nMEMORY: none\nCONFLICT:",
        "Sure!\n```\nrule: Use pnpm.\nsaid: [1], [2]\n```\nI found 3 messages in all.",
        "<think>RULE: Be dark.</think>1. **RULE:** Use pnpm.\n   **SAID:** #1 and #2",
        "### Rule 1: Use pnpm.\nSAID: messages 1, 2 (but not 3)",
        "RULE: Use pnpm. | SAID: 1 2",
        "RULE: Use pnpm. SAID: 1, 2",
        "**RULE:** Use pnpm. **SAID:** 1, 2 **MEMORY:** none",
        "RULE: Use pnpm.\nSAID: 1-2",
        "- Use pnpm. [1, 2]",
        "RULE: Use pnpm.\nSAID:\n- 1\n- 2",
        "RULE: Use pnpm.\nQUOTE: use pnpm here\nQUOTE: “No, use pnpm”",
        "RULE: Use pnpm.\nSAID: 1 \"pnpm here\", 3 \"No, use pnpm\"",
        r#"[{"rule":"Use pnpm.","said":[1,2]}]"#,
        "{\"rules\": [{\n \"rule\": \"Use pnpm.\",\n \"quotes\": [\n \"Use pnpm here\",\n \"No, use pnpm\"\n ]\n}]}",
        "RULE: Use pnpm.\nSAID: 1\nRULE: use pnpm\nSAID: 2",
    ] {
        assert_eq!(judged(reply), ["Use pnpm. (2)"], "{reply}");
    }
}

#[test]
fn what_was_not_said_does_not_count() {
    for reply in [
        "RULE: Use pnpm.",
        "RULE: Use pnpm.\nSAID: 1, 1, 0, 4, 99999999999999999999999\nCOUNT: 3",
        "RULE: Use pnpm.\nSAID: 1, 2 \"always use pnpm for this\"",
        "RULE: Use pnpm.\nQUOTE: pnpm",
        "RULE: Use pnpm with the token [secret].\nSAID: 1, 2",
    ] {
        assert_eq!(judged(reply), [""; 0], "{reply}");
    }
}

#[test]
fn none_is_an_answer_and_chatter_is_not() {
    for (reply, is_read) in
        [("NONE", true), ("**None.**", true), ("[]", true), ("", false), ("Hi!", false)]
    {
        let mut run = Run::of(&PNPM);
        assert_eq!(run.ask(|_| reply.into())[0].1, is_read, "{reply}");
        assert_eq!(run.sent().is_empty(), is_read, "{reply}");
    }
}

#[test]
fn the_rule_said_in_most_conversations_is_first() {
    let mut run =
        Run::of(&[PNPM[0], PNPM[1], "Sort imports", "Sort the imports", "Imports unsorted"]);
    let suggestions = run.judged("RULE: Use pnpm.\nSAID: 1, 2\nRULE: Sort imports.\nSAID: 3, 4, 5");
    assert_eq!(counted(&suggestions), ["Sort imports. (3)", "Use pnpm. (2)"]);
}

#[test]
fn a_rule_is_set_against_memory_as_it_really_is() {
    for (memory, more, kind) in [
        ("- Use pnpm.", "", "repeated-despite-memory"),
        ("- Never use pnpm.", "", "conflict"),
        ("- Install with yarn.", "CONFLICT: Install with yarn.", "conflict"),
        (
            "- Keep to the lock file's tool.",
            "MEMORY: Keep to the lock file's tool",
            "repeated-despite-memory",
        ),
        ("- Write tests.", "CONFLICT: Install with yarn.", "new"),
    ] {
        let reply = format!("RULE: Use pnpm.\nSAID: 1, 2\n{more}");
        let mut run = Run::of(&PNPM).with_memory(memory);
        assert_eq!(run.judged(&reply)[0]["kind"], kind, "{memory}");
        assert_eq!(run.with_memory("").judged("")[0]["kind"], "new");
    }
}

#[test]
fn a_range_cites_all_of_its_messages() {
    let mut run = Run::of(&[PNPM[0], PNPM[1], "pnpm again", "still pnpm"]);
    assert_eq!(counted(&run.judged("RULE: Use pnpm.\nSAID: 1-4")), ["Use pnpm. (4)"]);
}

#[test]
fn a_reply_that_is_cut_short_keeps_what_it_has_and_is_asked_for_again() {
    let start = "RULE: Use pnpm.\nSAID: 1, 2";
    for end in [",", "\nRU", "\nRULE:", "\nRULE: Sort the imp", "\nRULE: Sort imports.\nSAID:"] {
        let mut run = Run::of(&PNPM);
        assert!(!run.ask(|_| format!("{start}{end}"))[0].1, "{end}");
        assert_eq!(run.sent().len(), 2);
        assert_eq!(counted(&run.judged("")), ["Use pnpm. (2)"]);
    }
    for reply in ["{}", "{", "…", r#"[{"rule": "Use pn"#, r#"{"error": "overloaded"}"#] {
        assert!(!Run::of(&PNPM).ask(|_| reply.into())[0].1, "{reply}");
    }
}
