//! Making room in a prompt for what the person said, when the layers do not fit whole.

use crate::text;
use crate::text::markdown::{self, Block};

/// How summaries speak of the person.
const NAMES: [&str; 2] = ["user", "ユーザ"];
/// A longer line is a sentence, even if it ends with a colon.
const MAX_TITLE_LENGTH: usize = 60;

/// The text without its blocks of code, which are long and seldom hold a rule.
pub fn without_code(layer: &str) -> String {
    let lines = markdown::read(text::lines(layer)).into_iter();
    let prose = lines.filter(|line| !matches!(line.block, Block::Fence | Block::Code));
    prose.map(|line| line.text).collect::<Vec<_>>().join("\n")
}

/// Splits a summary into the lines that report the person, and the rest. The first are those that
/// name them, and all under a title that does, such as "All user messages:".
pub fn split_by_speaker(summary: &str) -> (String, String) {
    let (mut said, mut rest) = (String::new(), String::new());
    let mut is_under_title = false;
    for line in summary.lines() {
        let folded = text::folded(line);
        let names_person = NAMES.iter().any(|name| folded.contains(name));
        let is_label = folded.trim_end_matches(['*', ' ']).ends_with(':')
            && !line.starts_with([' ', '\t', '-'])
            && text::length(line) < MAX_TITLE_LENGTH;
        if is_label || line.starts_with('#') {
            is_under_title = names_person;
        }
        let part = if is_under_title || names_person { &mut said } else { &mut rest };
        part.push_str(line);
        part.push('\n');
    }
    (said, rest)
}
