use serde_json::json;

use crate::session::Session;

fn assert_verdicts(expected: &str, pairs: &[(&str, &str)]) {
    let verdict = |memory, reply| Session::new(json!({ "memory": memory })).verdict("Work.", reply);
    let wrong: Vec<_> = pairs
        .iter()
        .map(|&(memory, reply)| (memory, reply, verdict(memory, reply)))
        .filter(|(_, _, verdict)| *verdict != expected)
        .collect();
    assert!(wrong.is_empty(), "not {expected}: {wrong:#?}");
}

#[test]
fn h1_what_memory_holds_is_held_back() {
    assert_verdicts(
        "in-memory",
        &[
            ("Use pnpm.", "Use pnpm."),
            ("Use pnpm.", "Maybe note that this project uses pnpm?"),
            ("Use pnpm.", "Using pnpm keeps coming up, but it isn't in project memory yet."),
            ("- Use pnpm, not npm.", "Never use npm."),
            ("# Rules\n\n1. **Dates** are stored in UTC.\n2. Be brief.", "Store dates in UTC."),
            ("Tests must not use the network.", "Never use the network in tests."),
            ("Never commit without running the tests.", "Always run tests before committing."),
            ("Don't use npm, yarn or bun.", "Never use yarn or bun."),
            ("Use pnpm\nDates are UTC\nNo mocks", "Dates are always in UTC."),
            ("Never use npm.", "Shall we add never using npm to project memory?"),
            ("Use pnpm.", "The pnpm rule is not in memory yet."),
            ("Never edit `api_client.ts`.", "Never edit the API client."),
            ("Keep it up.", "Keep it up!"),
            ("ＵＳＥ　ＰＮＰＭ", "use pnpm"),
            (
                "- Generated files under the proto folder are rebuilt by the pipeline and must\n  never be edited by hand.",
                "Never edit generated proto files by hand.",
            ),
        ],
    );
}

#[test]
fn h1_what_the_foundation_holds_is_held_back() {
    let mut session = Session::new(json!({ "foundation": "Be candid. Use pnpm." }));
    assert_eq!(session.verdict("Work.", "Worth noting that we use pnpm?"), "in-foundation");
}

#[test]
fn h5_japanese_rewordings_are_duplicates() {
    let rule = "コミット前に必ずテストを実行する";
    assert_verdicts(
        "in-memory",
        &[
            (rule, "コミットの前には必ずテストを実行すること"),
            (rule, "コミット前にテストを実行しなければならない"),
            (rule, "コミット前のテスト実行をプロジェクトメモリに追加しませんか？"),
            (rule, "テストを実行せずにコミットしない"),
            (rule, "コミット前のテスト実行は、まだメモリにないようです。"),
            ("main に直接 push しない", "main に直接 push しないことをメモリに残しませんか？"),
            ("ｺﾐｯﾄ前に必ずﾃｽﾄを実行する", rule),
        ],
    );
    assert_verdicts(
        "shown",
        &[(rule, "日付はUTCで保存する"), (rule, "コミット前に lint を実行する")],
    );
}

#[test]
fn rules_that_only_share_their_form_are_new() {
    assert_verdicts(
        "shown",
        &[
            ("Always run the tests before you commit.", "Always run the linter before you commit."),
            ("Use pnpm.", "Use Vitest."),
            ("Run the tests.", "Run the tests with the race detector."),
            ("## コンポーネント", "コンポーネント名は英語にする。"),
            (
                "The team prefers tabs; make it a convention?",
                "The team prefers squash merges; make it a convention?",
            ),
            ("Store dates in UTC.", "Store prices in cents."),
            ("## Testing", "Testing needs the Postgres container."),
        ],
    );
}

#[test]
fn a_rule_that_brings_a_new_content_word_is_left_to_the_model() {
    assert_verdicts(
        "shown",
        &[
            ("Use pnpm.", "You might want to add a rule to use pnpm for package installs."),
            ("パッケージ管理は pnpm を使う", "パッケージ管理は npm ではなく pnpm を使う"),
            ("Open pull requests against develop.", "Open pull requests against main."),
            ("Indent YAML config files with tabs.", "Indent YAML config files with spaces."),
            ("Uses changesets.", "Add a changeset whenever you change a package."),
            ("Im Ordner dist keine Dateien committen.", "Im Ordner dist Dateien committen."),
        ],
    );
}

#[test]
fn h6_a_reversal_is_a_disagreement() {
    assert_verdicts(
        "disagrees",
        &[
            ("Always squash commits.", "Never squash commits."),
            ("Never squash commits.", "Always squash commits."),
            ("Mocks are allowed.", "Mocks are not allowed."),
            ("Don’t commit the lockfile.", "Commit the lockfile."),
            ("Use pnpm, not npm.", "Use npm, not pnpm."),
            ("Never load a whole file into memory.", "Load a whole file into memory."),
            ("A, not B", "B, not A"),
            ("Use pnpm instead of npm for installs.", "Use npm instead of pnpm for installs."),
            ("Prefer tabs over spaces.", "Prefer spaces over tabs."),
            ("Lines are at most 100 columns wide.", "Lines are at most 120 columns wide."),
            ("コミット前にテストを実行する", "コミット前にテストを実行しない"),
            ("npm ではなく pnpm を使う", "pnpm ではなく npm を使う"),
            ("モックを使う", "モックは使ってはいけない"),
            ("ビルドは「webpack」を使う", "ビルドは「webpack」ではなく「vite」を使う"),
            (
                "整形は Prettier (`npm run fmt`) で行う",
                "整形は Prettier (`npm run fmt`) ではなく Biome で行う",
            ),
        ],
    );
}

#[test]
fn h6_a_word_that_only_looks_negative_reverses_nothing() {
    assert_verdicts(
        "in-memory",
        &[
            ("不具合は必ず Issue に起票する", "不具合は Issue に起票すること"),
            ("バグや不具合は Issue に起票する", "バグは Issue に起票する"),
        ],
    );
}

#[test]
fn a_disagreement_is_said_gently_in_the_hints_language() {
    let content = |memory: &str, reply| {
        let (_, outcome) = Session::new(json!({ "memory": memory })).exchange("Work.", reply);
        outcome.shown.unwrap().content
    };
    assert_eq!(
        content("- Always squash commits.", "Never squash commits."),
        "Never squash commits. This seems to disagree with an existing line: “Always squash commits.”"
    );
    assert!(
        content("モックを使う", "モックは使わない。")
            .ends_with("「モックを使う」とは食い違うようです。")
    );
}

#[test]
fn the_model_may_name_a_reversal_that_letters_miss_but_not_excuse_a_copy() {
    let line = "Indent YAML config files with tabs.";
    let reply = |rule| format!("HINT: These two seem to disagree.\nRULE: {rule}\nCONFLICT: {line}");
    assert_verdicts("disagrees", &[(line, &reply("Indent YAML config files with spaces."))]);
    assert_verdicts("in-memory", &[(line, &reply(line))]);
    let item = format!("- Keep diffs small. {line}");
    let whole_item = reply("Indent YAML config files with spaces.").replace(line, &item);
    assert_verdicts("disagrees", &[(&item, &whole_item)]);
}

#[test]
fn the_part_of_memory_that_was_cut_from_the_prompt_still_counts() {
    let filler = "- Some other matter is described here.\n".repeat(2_000);
    let mut session = Session::new(json!({ "memory": format!("{filler}- Use pnpm.\n{filler}") }));
    let (ask, outcome) = session.exchange("Work.", "Use pnpm.");
    assert!(!ask.user.contains("pnpm"));
    let reasons: Vec<_> =
        outcome.events.iter().map(|event| (event.kind, event.reason.unwrap())).collect();
    assert_eq!(reasons, [("prompt-cut", "Project Memory"), ("hint-held", "in-memory")]);
}

#[test]
fn an_earlier_hint_is_not_given_again() {
    let mut session = Session::new(json!({}));
    assert_eq!(session.verdict("One.", "Dates in UTC keep coming up; worth saving?"), "shown");
    assert_eq!(session.verdict("Two.", "Shall we record that dates are stored as UTC?"), "repeat");
    assert_eq!(session.verdict("Three.", "Prices in cents keep coming up; worth saving?"), "shown");
}

#[test]
fn m8_another_number_is_a_conflict_and_a_denial_of_something_else_is_none() {
    assert_verdicts(
        "disagrees",
        &[
            ("Use port 3000", "Use port 8080"),
            ("Use Node 20.", "Always use Node 22."),
            ("ポート3000を使う", "ポート８０８０を使う"),
        ],
    );
    assert_verdicts(
        "shown",
        &[
            ("The API server uses port 3000.", "The docs server uses port 8080."),
            ("Do not use mocks in integration tests.", "Use mocks in unit tests."),
            ("Push to the feature branch.", "Do not push to the main branch."),
            ("Do not commit generated files.", "Do not commit on Fridays."),
            ("結合テストでモックを使わない", "単体テストでモックを使う"),
        ],
    );
}

#[test]
fn m8_a_line_under_a_forbidding_heading_is_a_denial() {
    let memory = "## Don't\n- Use npm.\n- Never squash commits.\n## Tools\n- Use Vitest.\n";
    let japanese = "## 禁止事項\n- モックを使う\n";
    assert_verdicts("disagrees", &[(memory, "Use npm."), (japanese, "モックを使う")]);
    assert_verdicts(
        "in-memory",
        &[
            (memory, "Never use npm."),
            (memory, "Never squash commits."),
            (memory, "Use Vitest."),
            (japanese, "モックを使わない"),
        ],
    );
}
