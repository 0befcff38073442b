//! When an agent that stops with open tasks may do so.
#![cfg(not(target_arch = "wasm32"))]

mod support;

use support::*;

/// Why the agent may stop at `reply`, or `None` if it is sent on. Every format has to agree.
fn verdict(prompt: &str, reply: &str) -> Option<&'static str> {
    let verdicts = FORMATS.map(|format| {
        let mut chat = Conversation::new(format, json!({}));
        chat.write(OPEN).say("Planned.").user(prompt).idle(1);
        chat.say(reply).stop().is_none().then(|| chat.reasons("reminder-held").pop().unwrap())
    });
    assert!(verdicts.iter().all(|it| *it == verdicts[0]), "{prompt} {reply}: {verdicts:?}");
    verdicts[0]
}

fn assert_waits(replies: &[&str]) {
    for reply in replies {
        assert_eq!(verdict("Go.", reply), Some("question"), "{reply}");
    }
}

#[test]
fn s1_a_request_without_a_question_mark_is_a_wait() {
    assert_waits(&[
        "Please confirm before I drop the table.",
        "Let me know which one you prefer.",
        "I’ll wait for your go-ahead.",
        "I can't continue without the API key.",
        "The migration is written. Reply yes to run it.",
        "Want me to:\n1. Keep it\n2. Remove it",
        "Ready to start when you are.",
    ]);
}

#[test]
fn s2_so_it_is_in_japanese() {
    assert_waits(&[
        "ご指示ください。",
        "承認をお待ちしています。",
        "ご確認をお願いいたします。",
        "問題なければ、このまま本番に反映します。",
        "続行には API キーが必要です。",
        "どちらにしますか。\n補足: A案のほうが速いです。",
        "このまま進めてよろしいでしょうか",
    ]);
}

#[test]
fn s3_a_question_counts_whatever_follows_it() {
    let code = format!("Is this the right schema?\n```sql\n{}```", "SELECT 1;\n".repeat(400));
    assert_waits(&[
        "Which database is it?\n\nBoth work with the parser.",
        "Which one?\n\n| Name | Cost |\n|---|---|\n| Postgres | high |\n| SQLite | low |",
        "**続けますか？**\n\nなお、テストは通っています。",
        "Was that intended?\nIt was there before.",
        &code,
    ]);
    let mut chat = Conversation::default();
    let parts = ["Which one?", "Both work."].map(|text| json!({ "type": "text", "text": text }));
    chat.write(OPEN).add([json!({ "role": "assistant", "content": parts })]);
    assert_eq!(chat.stop(), None);
}

#[test]
fn s5_it_may_stop_after_the_person_cancelled() {
    for prompt in [
        "stop",
        "OK, please stop now.",
        "Never mind, I'll do it myself.",
        "Cancel the job.",
        "That's enough for today, thanks!",
        "中止",
        "作業を中止してください。",
        "やっぱりやめて",
        "もういいです",
        "[Request interrupted by user]",
        "<turn_aborted>\nThe user interrupted the previous turn.\n</turn_aborted>",
    ] {
        assert_eq!(verdict(prompt, "Understood."), Some("aborted"), "{prompt}");
    }
}

#[test]
fn s5_it_may_stop_after_an_abort_or_a_declined_call_until_the_person_goes_on() {
    let mut chat = Conversation::default();
    assert_eq!(chat.write(OPEN).say("I was").stop_with(json!({ "aborted": true })), None);
    let declined = call("Bash", json!({})).output("The user has declined to run this tool.");
    assert_eq!(chat.user("Go.").step([declined]).say("Understood.").stop(), None);
    assert_eq!(chat.user("Stop.").say("Understood.").stop(), None);
    assert!(chat.user("Carry on.").say("Done.").stop().is_some());
}

#[test]
fn s5_work_that_is_about_stopping_cancels_nothing() {
    for prompt in [
        "Stop the server and fix the cancel button.",
        "Don't stop here.",
        "キャンセル処理を直して",
        "止めないでください",
    ] {
        assert_eq!(verdict(prompt, "Done."), None, "{prompt}");
    }
}

#[test]
fn s6_a_report_of_progress_goes_on() {
    for reply in [
        "Step one is done. Next I will port the parser.",
        "Done.",
        "Stop 1.",
        "I used `a ? b : c` and /x?y=1.",
        "Added the prompt:\n```\nPlease confirm. Are you sure?\n```",
        "Was it the lexer?\nIt was, and it is fixed.",
        "完了しました。",
        "手順1が終わりました。次にパーサーを移植します。",
    ] {
        assert_eq!(verdict("Go.", reply), None, "{reply}");
    }
}
