//! Format 1's digests are still known after a restore, and after a second one from format 2.

use serde_json::{Value as Json, json};

use crate::session::*;

fn restored(restarts: usize) -> Session {
    let snapshot: Json = include_str!("../golden/v1/memory-snapshot.json").parse().unwrap();
    let memory = "# Shop\n\n* Use npm.\n* Store amounts as integer cents.\n";
    let layers = json!({ "foundation": "Be candid.", "memory": memory });
    let mut session = Session::with(json!({ "snapshot": snapshot }), layers);
    (0..restarts).for_each(|_| session.restart());
    session
}

#[test]
fn the_summary_that_was_answered_is_not_asked_about_again() {
    for mut session in [0, 1].map(restored) {
        let summary = json!(session.companion().summary());
        assert_eq!(session.verdict(summary["text"].as_str().unwrap(), HINT), "unchanged");
    }
}

#[test]
fn a_wording_that_was_counted_is_not_counted_again() {
    for mut session in [0, 1].map(restored) {
        session.summarise("Prices must be integer cents.", "NONE");
        session.step("NONE", |it, layers| it.refresh_hint(layers)).unwrap();
        assert!(session.last_prompt().contains("integer cents. (summaries: 2,"));
    }
}
