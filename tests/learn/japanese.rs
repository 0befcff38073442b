//! The same, in Japanese.

use serde_json::json;

use crate::run::{Run, counted};

const SAID: [&str; 3] = [
    "コミットメッセージは日本語で書いてください。",
    "あと、コミットメッセージは日本語でお願いします",
    "ログイン画面を直して。",
];
const RULE: &str = "コミットメッセージは日本語で書く。";

#[test]
fn offline_two_wordings_are_one_instruction() {
    let question = "なぜビルドが遅いのですか？";
    let suggestions = Run::of(&[SAID[0], SAID[1], SAID[2], question, question]).offline();
    assert_eq!(counted(&suggestions), [format!("{} (2)", SAID[0])]);
}

#[test]
fn offline_a_rule_and_its_reverse_do_not_add_up() {
    assert!(
        Run::of(&["テストでモックを使って", "テストでモックを使わないで"]).offline().is_empty()
    );
}

#[test]
fn a_reply_may_have_japanese_labels_digits_and_quotation_marks() {
    for evidence in ["SAID: 1, 2", "根拠：１、２", "引用：「日本語で書いて」「日本語でお願い」"]
    {
        let suggestions = Run::of(&SAID).judged(&format!("ルール：{RULE}\n{evidence}"));
        assert_eq!(counted(&suggestions), [format!("{RULE} (2)")], "{evidence}");
    }
    assert!(Run::of(&SAID).judged(&format!("RULE: {RULE}\n引用：「必ず日本語にして」")).is_empty());
    assert!(Run::of(&SAID).ask(|_| "特になし".into())[0].1);
}

#[test]
fn memory_and_never_are_honoured() {
    let mut run = Run::of(&SAID).with_memory("## 規約\n- コミットメッセージは日本語で書くこと");
    let suggestion = run.judged(&format!("RULE: {RULE}\nSAID: 1, 2")).remove(0);
    assert_eq!(suggestion["kind"], "repeated-despite-memory");
    run.dismiss(&suggestion);
    run.say("later", "コミットメッセージは必ず日本語で。");
    assert!(run.offline().is_empty());
}

#[test]
fn a_summary_and_a_long_message_give_their_rules() {
    let work = "請求書の出力処理を調べて、遅い箇所を見つけました。".repeat(15);
    let mut run =
        Run::of(&[&format!("出力を速くして。{work}金額は必ず整数で持つこと。{work}以上です。")]);
    run.read("s", json!([{ "text": format!("{work}ユーザーは敬体を好む。"), "kind": "summary" }]));
    let expected = [
        "出力を速くして。",
        "金額は必ず整数で持つこと。",
        "以上です。",
        "(summary) ユーザーは敬体を好む。",
    ];
    assert_eq!(run.sent(), expected);
}
