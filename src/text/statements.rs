//! Cutting Markdown or plain text into the sentences that could each be a rule.

use super::markdown::{self, Block, is_fence, list_marker};
use super::outline::forbids;
use crate::text::{self, Script};

/// A label such as "Next steps:" is shorter than this.
const MAX_LABEL_LENGTH: usize = 40;

pub struct Statement {
    pub text: String,
    /// Whether it is a sentence, and not a heading, a label or a line of code.
    pub prose: bool,
    /// Whether it stands under a heading such as "Don't".
    pub forbidden: bool,
    pub block: Block,
}

/// The statements of a text, with wrapped lines joined again.
pub fn statements(text: &str) -> Vec<Statement> {
    let mut found = Vec::new();
    let mut paragraph = String::new();
    let mut forbidden = false;
    for markdown::Line { text, block, .. } in markdown::read(text::lines(text)) {
        let line = text.trim().trim_start_matches(['>', ' ']);
        let (marker, words) = list_marker(line).unwrap_or(("", line));
        let fence = is_fence(words);
        let prose = block == Block::Text && !fence && !is_label(words);
        if !(prose && marker.is_empty() && continues(&paragraph, words)) {
            push_sentences(&std::mem::take(&mut paragraph), forbidden, &mut found);
        }
        if prose {
            paragraph.push_str(if paragraph.is_empty() { "" } else { " " });
            paragraph.push_str(words);
        } else if !fence {
            forbidden = if block == Block::Code { forbidden } else { forbids(words) };
            let text = words.trim_start_matches(['#', ' ']).into();
            found.push(Statement { text, prose, forbidden: false, block });
        }
    }
    push_sentences(&paragraph, forbidden, &mut found);
    found
}

/// What writers mean as a heading and Markdown does not: `**Bold**`, `Next steps:`, `#見出し`.
fn is_label(line: &str) -> bool {
    let bold = line.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    let label = bold.is_some() || line.trim_end_matches('*').ends_with([':', '：']);
    (label || line.starts_with('#')) && text::length(line) < MAX_LABEL_LENGTH
}

/// Many files hold one rule a line with no full stop, so only a long line counts as wrapped.
fn continues(paragraph: &str, line: &str) -> bool {
    let unfinished = paragraph.len() >= 60 || paragraph.ends_with([',', '、']);
    let starts_mid_sentence = line.starts_with(|char: char| {
        char.is_lowercase() || matches!(char, '`' | '(') || Script::of(char) == Script::Hiragana
    });
    unfinished && starts_mid_sentence
}

fn push_sentences(paragraph: &str, forbidden: bool, found: &mut Vec<Statement>) {
    let mut previous = ' ';
    let sentences = paragraph.split_inclusive(|char| {
        let after_stop = matches!(std::mem::replace(&mut previous, char), '.' | '!' | '?');
        matches!(char, '。' | '！' | '？') || after_stop && char.is_whitespace()
    });
    for sentence in sentences.map(str::trim).filter(|it| it.contains(char::is_alphanumeric)) {
        found.push(Statement { text: sentence.into(), prose: true, forbidden, block: Block::Text });
    }
}
