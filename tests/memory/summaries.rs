use serde_json::json;
use shouldertap::memory::StepResult;

use crate::session::*;

fn refresh(session: &mut Session, said: &str, reply: &str) -> StepResult {
    let messages = json!([{ "role": "user", "content": said }]);
    session.step(reply, |it, layers| it.refresh_summary((&messages).into(), layers)).unwrap()
}

#[test]
fn a_pasted_log_is_cut_and_the_cut_is_reported() {
    let outcome = refresh(&mut Session::new(json!({})), &"x".repeat(4_500), "NONE");
    assert_eq!(
        json!(outcome.events[0]),
        json!({ "type": "prompt-cut", "reason": "Recent Messages", "chars": 500, "purpose": "summary" })
    );
}

#[test]
fn a_summary_that_fails_leaves_the_old_one() {
    for (reply, reason) in [(FAILS, "threw"), ("", "none"), (&"x".repeat(30_000), "too-long")] {
        let mut session = Session::with(json!({ "summary": "Old work." }), json!({}));
        assert_eq!(verdict(&refresh(&mut session, "More", reply)), reason);
        assert_eq!(json!(session.companion().summary())["text"], "Old work.");
    }
}
