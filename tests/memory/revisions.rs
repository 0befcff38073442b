use serde_json::json;

use crate::session::*;

#[test]
fn h11_a_whole_file_is_refused_as_a_revision() {
    for (reply, reason) in [
        ("# Project Memory\n\n- Use cents.\n- Skip review.\n", "unreadable"),
        ("NONE", "none"),
        ("ADD: Use pnpm.\nREMOVE: Invented.", "no-change"),
    ] {
        let mut session = Session::new(json!({ "memory": "- Use pnpm.\n" }));
        assert_eq!(
            verdict(&session.step(reply, |it, layers| it.propose_memory(layers)).unwrap()),
            reason
        );
    }
}

#[test]
fn a_dismissed_rule_is_not_proposed() {
    let (mut session, id) = Session::hinted(HINT);
    session.companion().dismiss(&id).unwrap();
    let reply = "ADD: Store amounts as integer cents.\nADD: Use pnpm.";
    let proposal =
        session.step(reply, |it, layers| it.propose_memory(layers)).unwrap().shown.unwrap();
    assert_eq!(proposal.content, "+ Use pnpm.");
}
