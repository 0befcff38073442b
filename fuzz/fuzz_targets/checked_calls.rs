//! Any text as a command, a patch, a path and a pattern.
#![no_main]

use serde_json::json;
use shouldertap::tap::Tap;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let when = json!([{ "run": "git commit -a" }, { "edit": "src/**", "text": "a+" }]);
    let options = json!({ "checks": [{ "rule": "A rule.", "when": when }], "checkRoot": "C:/app" });
    let mut tap = Tap::new((&options).into()).unwrap();
    for name in ["Bash", "PowerShell", "apply_patch", "Write"] {
        let call = json!({ "name": name, "input": { "command": text, "file_path": text } });
        tap.check_tool_call((&call).into()).unwrap();
    }
    let when = json!([{ "run": text }, { "edit": text }]);
    drop(Tap::new((&json!({ "checks": [{ "rule": "A rule.", "when": when }] })).into()));
});
