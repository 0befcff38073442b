use serde_json::json;
use shouldertap::memory::Side;

use crate::session::Session;

#[test]
fn an_idle_companion_is_small_and_keeps_no_layer() {
    assert!(size_of::<Side>() < 1_024);
    let session = Session::with(json!({ "memory": "- A rule.\n".repeat(1_000) }), json!({}));
    assert!(session.snapshot()["memory"].to_string().len() < 1_024);
}
