//! Regular expressions that are compiled when they are first used.

use std::sync::OnceLock;

use regex_lite::{Captures, Regex};

/// A search reads only a few megabytes a second, so anchor it or guard it with a cheaper test.
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    /// `None` if the source has a mistake, which any test of the pattern shows.
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| Regex::new(self.source).ok()).as_ref()
    }

    pub fn captures<'a>(&self, text: &'a str) -> Option<Captures<'a>> {
        self.regex()?.captures(text)
    }
}
