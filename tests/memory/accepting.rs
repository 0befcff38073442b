use serde_json::json;

use crate::session::Session;

/// What accepting the rule "Use cents." adds to the end of `memory`.
fn addition(memory: &str) -> String {
    let mut session = Session::new(json!({}));
    let id = session.exchange("Work.", "HINT: Keep it?\nRULE: Use cents.").1.shown.unwrap().id;
    let splices = session.accept(&id, memory).splices;
    assert!(splices.iter().all(|splice| splice.start >= memory.len()));
    splices.into_iter().map(|splice| splice.text).collect()
}

#[test]
fn the_rule_follows_the_files_own_style() {
    for (memory, added) in [
        ("", "- Use cents.\n"),
        ("\u{feff}", "- Use cents.\n"),
        ("- a\n", "- Use cents.\n"),
        ("- a", "\n- Use cents."),
        ("\u{feff}* a\r\n* b\r\n", "* Use cents.\r\n"),
        ("+ a\r+ b\r", "+ Use cents.\r"),
        ("*   a\n    - nested\n      wrapped\n", "*   Use cents.\n"),
        ("  - a\n  - b\n", "  - Use cents.\n"),
        ("1. a\n2. b\n", "3. Use cents.\n"),
        ("1) a\n1) b\n", "1) Use cents.\n"),
        ("1. a\n", "2. Use cents.\n"),
        ("・あ\n", "・Use cents.\n"),
        ("* a\n\n1. b\n\nSome prose.\n", "* Use cents.\n"),
        ("* a\n\n```yaml\n- b\n```\n", "* Use cents.\n"),
        ("* a\n\n---\n", "* Use cents.\n"),
        ("```sh\nmake\n", "```\n- Use cents.\n"),
        ("````md\n```\n- a\n", "````\n- Use cents.\n"),
        ("1. a\n   ```sh\n   make\n", "2. Use cents.\n"),
        ("1. a\nwrapped\n", "2. Use cents.\n"),
        ("</details>\n", "\n- Use cents.\n"),
    ] {
        assert_eq!(addition(memory), added, "after {memory:?}");
    }
}

#[test]
fn a_rule_that_is_there_is_not_added_again() {
    assert_eq!(addition("* a\r\n* Use cents.\r\n* b\r\n"), "");
}
