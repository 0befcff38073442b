//! Changing lines of project memory and leaving every other byte as it was.
//!
//! The host applies the splices to its own string, so even a lone surrogate survives.

use serde::{Deserialize, Serialize};

use super::known::words_of;
use super::language::{is_fence, list_marker, text};
use super::secrets::Secrets;
use crate::error::{Code, Result};

const CONTEXT_LINES: usize = 2;

/// A line to add, to remove, or to reword.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<String>,
}

/// Replaces UTF-16 units `start..end` of the old text.
#[derive(Serialize)]
pub struct Splice {
    /// Where it starts.
    pub start: usize,
    /// Where the old text goes on.
    pub end: usize,
    /// What stands in between.
    pub text: String,
}

#[derive(Serialize)]
struct DiffLine {
    kind: &'static str,
    line: usize,
    text: String,
}

/// How to get from one memory to the next.
#[derive(Default, Serialize)]
pub struct Change {
    /// In order and apart.
    pub splices: Vec<Splice>,
    diff: Vec<DiffLine>,
}

impl Change {
    fn show(&mut self, kind: &'static str, line: usize, text: &str) {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into();
        self.diff.push(DiffLine { kind, line, text });
    }
}

/// The lines with their endings.
fn lines_of(memory: &str) -> Vec<&str> {
    memory.split_inclusive(if memory.contains('\n') { '\n' } else { '\r' }).collect()
}

/// The place of the line that reads `words`, once its secrets are masked.
pub fn place_of(words: &str, memory: &str, secrets: &Secrets) -> Option<usize> {
    let wanted = text::one_line(words_of(words));
    let reads = |line: &&str| text::one_line(words_of(&secrets.mask(line))) == wanted;
    lines_of(memory).iter().position(reads).filter(|_| !wanted.is_empty())
}

/// The change that `edits` make to `memory`. A line that is there already is not added again.
pub fn apply(memory: &str, edits: &[Edit], secrets: &Secrets) -> Result<Change> {
    let lines = lines_of(memory);
    let mut rewritten: Vec<(usize, Option<&str>)> = Vec::new();
    let mut added: Vec<&str> = Vec::new();
    for Edit { old, new } in edits {
        let is_there = |words: &str| lines.iter().any(|line| words_of(line) == words);
        match (old.as_ref().map(|old| place_of(old, memory, secrets)), new.as_deref()) {
            (Some(Some(place)), new) => rewritten.push((place, new)),
            (None, Some(new)) if !is_there(new) && !added.contains(&new) => added.push(new),
            (Some(None), Some(new)) if !is_there(new) => {
                return Err(Code::InvalidInput.error("memory has changed since this was proposed"));
            }
            _ => {}
        }
    }

    let mut change = Change::default();
    let mut kept: Vec<String> = Vec::new();
    let mut start = 0;
    for (place, line) in lines.iter().enumerate() {
        let end = start + text::length(line);
        let near = |other: usize| other.abs_diff(place) <= CONTEXT_LINES;
        if let Some((_, new)) = rewritten.iter().find(|(target, _)| *target == place) {
            let (lead, rest) = line.split_at_checked(lead_length(line)).unwrap_or_default();
            let ending = rest.get(rest.trim_end().len()..).unwrap_or_default();
            let text = new.map(|new| [lead, new, ending].concat());
            change.show("removed", place + 1, line);
            if let Some(text) = &text {
                kept.push(text.clone());
                change.show("added", kept.len(), text);
            }
            // A byte order mark belongs to the file, not to its first line.
            let mark = if line.starts_with('\u{feff}') { "\u{feff}" } else { "" };
            change.splices.push(Splice { start, end, text: text.unwrap_or(mark.into()) });
        } else {
            kept.push((*line).into());
            if rewritten.iter().any(|(target, _)| near(*target))
                || !added.is_empty() && near(lines.len())
            {
                change.show("context", place + 1, line);
            }
        }
        start = end;
    }
    if !added.is_empty() {
        append(&added, &kept, line_ending(memory), &mut change);
    }
    Ok(change)
}

/// The bytes of indent and list marker.
fn lead_length(line: &str) -> usize {
    line.trim_end().len().saturating_sub(words_of(line).len())
}

fn line_ending(memory: &str) -> &'static str {
    match memory.matches('\n').count() {
        0 if memory.contains('\r') => "\r",
        all if 2 * memory.matches("\r\n").count() > all => "\r\n",
        _ => "\n",
    }
}

fn append(rules: &[&str], lines: &[String], ending: &str, change: &mut Change) {
    let style = Style::of(lines);
    let mut new_lines: Vec<String> = style.opening.into_iter().map(Into::into).collect();
    new_lines.extend((1..).zip(rules).map(|(nth, rule)| style.marker(nth) + rule));
    for (line, text) in (lines.len() + 1..).zip(&new_lines) {
        change.show("added", line, text);
    }
    let unended =
        lines.last().is_some_and(|last| !last.ends_with(['\r', '\n']) && last != "\u{feff}");
    let block = new_lines.join(ending);
    let text = if unended { [ending, &block].concat() } else { block + ending };
    change.splices.push(Splice { start: END, end: END, text });
}

/// Past the end of any memory.
const END: usize = i32::MAX as usize;

/// How a file would write one more item at its end.
struct Style<'a> {
    /// A line without which the item would not be read as one.
    opening: Option<&'a str>,
    indent: &'a str,
    /// The last number and the step, in a numbered list.
    numbering: Option<(u32, u32)>,
    mark: &'a str,
}

impl<'a> Style<'a> {
    fn of(lines: &'a [String]) -> Self {
        let mut style = Self { opening: None, indent: "", numbering: None, mark: "- " };
        let (mut bullet, mut in_list, mut fence) = (None, false, None);
        for line in lines.iter().map(|line| line.trim_start_matches('\u{feff}').trim_end()) {
            let unindented = line.trim_start();
            let indent = line.strip_suffix(unindented).unwrap_or_default();
            let nested = in_list && indent.len() > style.indent.len();
            style.opening = line.starts_with('<').then_some("");
            if is_fence(line) {
                fence = fence.xor(unindented.get(..3));
            }
            match list_marker(unindented) {
                _ if line.is_empty() || nested => {}
                Some((marker, _)) if fence.is_none() && indent.len() < 4 => {
                    style.mark = marker.trim_start_matches(|char: char| char.is_ascii_digit());
                    let number =
                        marker.strip_suffix(style.mark).and_then(|digits| digits.parse().ok());
                    // Some lists number every item 1.
                    let repeated = style.numbering.is_some_and(|(last, _)| Some(last) == number);
                    style.numbering =
                        number.map(|number| (number, u32::from(!(in_list && repeated))));
                    bullet = number.is_none().then_some(marker).or(bullet);
                    (style.indent, in_list) = (indent, true);
                }
                _ => in_list = false,
            }
        }
        if !in_list {
            (style.indent, style.numbering, style.mark) = ("", None, bullet.unwrap_or("- "));
        }
        Self { opening: fence.or(style.opening), ..style }
    }

    fn marker(&self, nth: u32) -> String {
        let number = self.numbering.map(|(last, step)| last.saturating_add(step * nth).to_string());
        [self.indent, &number.unwrap_or_default(), self.mark].concat()
    }
}
