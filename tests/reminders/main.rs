//! The reminder core's rules, run natively. Numbers such as R12 name the cases of the design.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod agent;
mod basics;

#[test]
fn every_format_is_reminded_alike() {
    use support::*;
    for format in FORMATS {
        let mut chat = Conversation::new(format, json!({}));
        assert_eq!(chat.write(OPEN).idle(17), [8, 16], "{format}");
        assert_eq!(chat.restore().request(), chat.fresh(), "{format}");
        assert_eq!(chat.reasons("reminder").len(), 2, "{format}");
        assert!(chat.say("Done.").stop().is_some(), "{format}");
    }
}
