use serde_json::json;
use shouldertap::error::Result;
use shouldertap::memory::{AcceptOptions, Change};

use crate::session::{Session, record};

fn applied(memory: &str, change: &Change) -> String {
    let mut units: Vec<u16> = memory.encode_utf16().collect();
    for splice in change.splices.iter().rev() {
        let range = splice.start.min(units.len())..splice.end.min(units.len());
        units.splice(range, splice.text.encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

fn saved(memory: &str, rule: &str) -> Result<String> {
    let (mut session, id) = Session::hinted("Keep it?");
    let options: AcceptOptions = record(json!({ "rule": rule }));
    Ok(applied(memory, &session.companion().accept(&id, &options, Some(memory))?.0))
}

/// In each file, what is added stands between `«` and `»`.
fn assert_places(rule: &str, files: &[&str]) {
    for ending in ["\n", "\r\n"] {
        for file in files.iter().map(|file| file.replace('\n', ending)) {
            let before: String = file.split(['«', '»']).step_by(2).collect();
            assert_eq!(saved(&before, rule).unwrap(), file.replace(['«', '»'], ""));
        }
    }
}

#[test]
fn m1_a_rule_stays_out_of_a_list_of_what_not_to_do() {
    assert_places(
        "Use pnpm",
        &[
            "# App\n\n## Rules\n\n- a 🙂\n«- Use pnpm\n»\n## Don't\n\n- b\n",
            "## 開発ルール\n\n1. あ\n«2. Use pnpm\n»\n## 禁止事項\n\n- い\n",
            "## Don't\n\n* b\n«\n## Rules\n\n* Use pnpm\n»",
            "## 禁止事項\n\n- い«\n\n## ルール\n\n- Use pnpm»",
            "# やらないこと\n\n- い\n«\n# ルール\n\n- Use pnpm\n»",
            "## Never\n\n### Rules\n\n- b\n\n«## Rules\n\n- Use pnpm\n»",
            "## Avoid pnpm\n\n- b\n«\n## Rules\n\n- Use pnpm\n»",
            "## Rules\n\n- a\n«- Use pnpm\n»\n**Never:**\n\n- b\n",
            "- a\n«- Use pnpm\n»\nNever do any of the following.\n\n- b\n",
            "以下は禁止です。\n- い\n«\n## ルール\n\n- Use pnpm\n»",
            "App\n===\n\n- a\n«- Use pnpm\n»\nDon'ts\n------\n\n- b\n",
        ],
    );
}

#[test]
fn m1_a_rule_stays_out_of_a_section_on_something_else() {
    assert_places(
        "Use pnpm",
        &[
            "# App\n\n- a\n  wrapped\n«- Use pnpm\n»\n## Rust\n\n- b\n",
            "## Rules\n\n- a\n\n## pnpm について\n\n- b\n«- Use pnpm\n»\n## Rust\n\n- c\n",
            "# App\n\n- [Rust](#rust)\n\n## Rust\n\n### Rules\n\n- b\n«\n## Rules\n\n- Use pnpm\n»",
            "# App\n\nTo release:\n\n1. Tag.\n«\n## Rules\n\n- Use pnpm\n»",
        ],
    );
}

#[test]
fn m1_the_end_of_a_general_section_is_kept() {
    assert_places(
        "Use pnpm",
        &[
            "# App\n\n## Don't\n\n- b\n\n## Coding conventions\n\n- a\n«- Use pnpm\n»",
            "---\nname: app\n---\n# App\n\nFollow these rules:\n- a\n«- Use pnpm\n»",
            "Never use npm.\n«- Use pnpm\n»",
        ],
    );
}

#[test]
fn m2_a_rule_stays_out_of_code_tables_and_managed_blocks() {
    assert_places(
        "Use pnpm",
        &[
            "## Notes\n- a\n«- Use pnpm\n»## Build\n```sh\n# Rules\n- b\n```\n",
            "## Build\n```sh\nmake\n«```\n\n## Rules\n\n- Use pnpm\n»",
            "Run:\n\n    make\n«\n- Use pnpm\n»",
            "| a |\n| - |\n| b |\n«\n- Use pnpm\n»",
            "- a\n«- Use pnpm\n»<!-- BEGIN x -->\n## Rules\n- b\n## X\n- c\n<!-- END x -->\n",
            "<!-- x:start -->\n- b\n<!-- x:end -->\n«\n- Use pnpm\n»",
            "<!-- x -->\n- b\n<!-- /x -->\n## Rust\n«\n## Rules\n\n- Use pnpm\n»",
            "<!--\n- b\n-->\n<details>\n\n- c\n\n</details>\n\n## Rust\n«\n## Rules\n\n- Use pnpm\n»",
        ],
    );
}

#[test]
fn m2_a_revision_adds_beside_the_lines_that_it_changes() {
    let memory = "- Use npm.\n- Be brief.\n## Don't\n- Push to main.\n- Skip review.\n";
    let mut session = Session::new(json!({ "memory": memory }));
    let reply = "REMOVE: Be brief.\nADD: Use cents.\nREMOVE: Skip review.";
    let id = session.step(reply, |it, layers| it.propose_memory(layers)).unwrap().shown.unwrap().id;
    assert_eq!(
        applied(memory, &session.accept(&id, memory)),
        "- Use npm.\n- Use cents.\n## Don't\n- Push to main.\n"
    );
}

#[test]
fn m7_a_name_that_would_be_an_import_is_saved_in_backticks() {
    for (rule, line) in [
        ("Use @scope/name.", "Use `@scope/name`."),
        ("@types/* and (@a/b@1.2) only", "`@types/*` and (`@a/b@1.2`) only"),
        ("UIは@scope/uiを使い、@規約.md に従う", "UIは`@scope/ui`を使い、`@規約.md` に従う"),
        ("Run `npm i @a/b`, mail a@b.example @ 9", "Run `npm i @a/b`, mail a@b.example @ 9"),
    ] {
        let memory = saved("", rule).unwrap();
        assert_eq!(memory, format!("- {line}\n"));
        assert_eq!(saved(&memory, rule).unwrap(), memory);
    }
}

#[test]
fn x3_a_mask_is_never_saved() {
    let (mut session, id) = Session::hinted("HINT: Keep it?\nRULE: Deploy with [secret].");
    assert!(session.companion().accept(&id, &AcceptOptions::default(), Some("")).is_err());
    assert!(saved("", "Deploy with [secret].").is_err());
}

#[test]
fn a_rule_goes_under_the_heading_of_its_subject() {
    assert_places(
        "Write commit messages in English",
        &[
            "## Git Commits\n\n- a\n«- Write commit messages in English\n»\n# Tracker\n\n- b\n",
            "# Shop CLI\n## Git Commits\n- a\n«- Write commit messages in English\n»# Tracker\n- b\n",
            "# Rust\n## Rules\n- a\n# Go\n«\n# Rules\n\n- Write commit messages in English\n»",
            "## Git\n- a\n«- Write commit messages in English\n»## Rules\n- b\n",
            "## Git\n- a\n### Commit messages\n- b\n«- Write commit messages in English\n»## Go\n",
            "## Commit And PR Notes\n\n«- Write commit messages in English\n\n»Keep them short.\n",
            "## Development\n### Git workflow\n«\n- Write commit messages in English\n\n»Never:\n- a\n",
            "## コード規約\n### コミット\n- あ\n«- Write commit messages in English\n»### 型\n- い\n",
            "- a\n«- Write commit messages in English\n»## Storage\n### Commits\n- b\n",
            "- a\n«- Write commit messages in English\n»## Commit trailers\n- b\n",
            "- a\n«- Write commit messages in English\n»<!-- BEGIN -->\n## Git\n- b\n<!-- END -->\n",
        ],
    );
    assert_places(
        "コミットは日本語で書く",
        &["## Git について\n\n- あ\n«- コミットは日本語で書く\n»\n## ルール\n\n- い\n"],
    );
    assert_places(
        "Use pytest",
        &[
            "## Testing\n- a\n## Guidelines\n### Testing Requirements\n- b\n«- Use pytest\n»### Go\n",
        ],
    );
}
