//! The part that each line plays in a Markdown text.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::text;

/// The start of a line settles its part. Reading no further bounds how deeply blocks can nest.
const START_LENGTH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Block {
    /// Indented code is text too: a prompt in a template literal is indented just so.
    Text,
    Heading,
    /// The line that opens a block of code.
    Fence,
    /// The rest of that block.
    Code,
}

pub struct Line<'a> {
    pub text: &'a str,
    pub block: Block,
    /// Whether it belongs to an item of a list.
    pub in_list: bool,
    /// Whether it starts an item that is inside no other.
    pub starts_item: bool,
}

/// Reads lines that have no line ends.
pub fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    let plain = |text| Line { text, block: Block::Text, in_list: false, starts_item: false };
    let mut lines: Vec<Line> = lines.map(plain).collect();
    let (mut source, mut starts) = (String::new(), Vec::new());
    for line in &lines {
        starts.push(source.len());
        for char in text::head(line.text, START_LENGTH).chars() {
            match char {
                '•' | '・' => source.push_str("- "),
                // Summaries come wrapped in tags, and what is inside is still Markdown.
                '<' => source.push('x'),
                _ => source.push(char),
            }
        }
        source.push('\n');
    }

    let mut item_end = 0;
    for (event, range) in Parser::new(&source).into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        let first = starts.partition_point(|start| *start <= range.start).saturating_sub(1);
        let end = starts.partition_point(|start| *start < range.end);
        let Some(covered) = lines.get_mut(first..end) else { continue };
        match tag {
            // An underlined heading is left as text: people mean a `---` below a line as a divider.
            Tag::Heading { .. } => {
                if let [line] = covered {
                    line.block = Block::Heading;
                }
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                for (nth, line) in covered.iter_mut().enumerate() {
                    line.block = if nth == 0 { Block::Fence } else { Block::Code };
                }
            }
            Tag::Item if range.end > item_end => {
                item_end = range.end;
                for (nth, line) in covered.iter_mut().enumerate() {
                    (line.in_list, line.starts_item) = (true, nth == 0);
                }
            }
            _ => {}
        }
    }
    lines
}

/// Whether a line opens or closes a block of code.
pub fn is_fence(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("~~~") || line.starts_with("```") && !line.trim_matches('`').contains('`')
}

/// Splits a list item into its marker, with the spaces after it, and its words.
pub fn list_marker(line: &str) -> Option<(&str, &str)> {
    let after_number = line.trim_start_matches(|char: char| char.is_ascii_digit());
    let after_mark = if after_number.len() < line.len() {
        after_number.strip_prefix(['.', ')'])?
    } else {
        line.strip_prefix(['-', '*', '+', '•', '・'])?
    };
    let words = after_mark.trim_start();
    let spaced = words.len() < after_mark.len() || line.starts_with('・');
    let is_rule_line = words.chars().all(|char| matches!(char, '-' | '*' | ' '));
    (spaced && !is_rule_line).then_some((line.strip_suffix(words)?, words))
}

/// A line without its indent and list marker.
pub fn words_of(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}').trim();
    list_marker(line).map_or(line, |(_, words)| words)
}
