use serde_json::json;

use crate::session::*;

#[test]
fn an_objection_names_the_line_once() {
    let reply = "REMARK: Memory says pnpm; is npm meant here?\nCONFLICT: - use pnpm";
    let layers = json!({ "memory": "# Tools\n- Use pnpm, not npm." });
    let mut session = Session::with(json!({ "hints": { "cooldown": 1 } }), layers);
    let shown = json!(session.check("Run npm install", reply).shown);
    assert_eq!(shown["conflict"], json!({ "layer": "memory", "line": "Use pnpm, not npm." }));
    assert_eq!(verdict(&session.check("Run npm ci", reply)), "cooldown");
    session.tap.note_request(1, 2);
    assert_eq!(verdict(&session.check("Run npm ci", reply)), "repeat");
    assert_eq!(verdict(&session.check("Run npm ci", reply)), "unchanged");
}

#[test]
fn the_line_of_a_plain_sentence_is_found_and_an_invented_one_is_dropped() {
    let layers = json!({ "foundation": "Be candid. 日付は UTC で保存する。" });
    let check = |reply| Session::new(layers.clone()).check("日本時間で保存して", reply);
    let shown = json!(check("「日付は UTC で保存する」とありますが、よろしいですか？").shown);
    assert_eq!(
        shown["conflict"],
        json!({ "layer": "foundation", "line": "日付は UTC で保存する。" })
    );
    for (reply, reason) in [
        ("REMARK: Really?\nCONFLICT: Never use local time", "false-quote"),
        ("Nice trip!", "no-line"),
        ("NONE", "none"),
        (FAILS, "threw"),
    ] {
        assert_eq!(verdict(&check(reply)), reason);
    }
}

#[test]
fn empty_layers_cost_no_call_and_silence_skips_none() {
    assert_eq!(verdict(&Session::new(json!({})).check("Use JST", "Really?")), "nothing-to-compare");
    let mut session = Session::new(json!({ "memory": "- Use pnpm." }));
    for step in 0..20 {
        assert_eq!(verdict(&session.check(&format!("Step {step}"), "NONE")), "none");
    }
}
