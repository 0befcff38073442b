//! Markdown checklists, and the lines that a reminder makes of them.
#![no_main]

use shouldertap::tasks::{checklist, listing};

libfuzzer_sys::fuzz_target!(|markdown: &str| {
    for task in checklist::parse(markdown).unwrap_or_default() {
        let line = listing::one_line(&task.subject, 16).to_lowercase();
        assert!(!line.contains(['\n', '\r']) && !line.contains("</") && !line.contains("<system"));
    }
});
