//! Damaged snapshots: each is refused, or gives a tap that works.
#![no_main]

use serde_json::{Value as Json, json};
use shouldertap::tap::Tap;
use shouldertap::value::Value;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The history is part of the input, so that it can match the snapshot's.
    let Ok(stored) = serde_json::from_slice::<Json>(input) else { return };
    let Ok(mut tap) = Tap::new((&json!({ "snapshot": stored["snapshot"] })).into()) else { return };
    let history = stored["history"].as_array().cloned().unwrap_or_default();
    let half = history.len() / 2;
    for messages in [&history[..], &history[..half], &history[half..]].map(|part| json!(part)) {
        tap.on_pre_llm_request((&messages).into(), Value::ABSENT).unwrap();
        tap.on_stop((&messages).into(), Value::ABSENT).unwrap();
        tap.tracker.standing();
    }
    let summary = "The user said again that dates are stored in UTC.";
    tap.companion(None).on_summary_refreshed(summary, &Default::default());
    tap.snapshot();
});
