//! Changing lines of project memory and leaving every other byte as it was.
//!
//! The host applies the splices to its own string, so even a lone surrogate survives.

use serde::Serialize;
use similar::algorithms::{Capture, Replace, myers};
use similar::{ChangeTag, group_diff_ops};

use super::language::markdown::{self, Block, Line};
use super::language::{list_marker, text, words_of};
use super::secrets::Secrets;
use crate::error::{Code, Result};

const CONTEXT_LINES: usize = 2;
/// Past the end of any memory.
const END: usize = i32::MAX as usize;

/// A line to add, to remove, or to reword.
#[derive(Clone, Debug, Serialize)]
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

    let mut splices = Vec::new();
    let mut revised: Vec<String> = Vec::new();
    let mut start = 0;
    for (place, line) in lines.iter().enumerate() {
        let end = start + text::length(line);
        if let Some((_, new)) = rewritten.iter().find(|(target, _)| *target == place) {
            let text = new.map(|new| reworded(line, new));
            revised.extend(text.clone());
            // A byte order mark belongs to the file, not to its first line.
            let mark = if line.starts_with('\u{feff}') { "\u{feff}" } else { "" };
            splices.push(Splice { start, end, text: text.unwrap_or(mark.into()) });
        } else {
            revised.push((*line).into());
        }
        start = end;
    }
    if !added.is_empty() {
        let (new_lines, ending) = (as_items(&added, &revised), line_ending(memory));
        let unended =
            revised.last().is_some_and(|last| !last.ends_with(['\r', '\n']) && last != "\u{feff}");
        let block = new_lines.join(ending);
        let text = if unended { [ending, &block].concat() } else { block + ending };
        splices.push(Splice { start: END, end: END, text });
        revised.extend(new_lines);
    }
    let revised: Vec<&str> = revised.iter().map(String::as_str).collect();
    Ok(Change { splices, diff: diff(&lines, &revised) })
}

fn diff(old: &[&str], new: &[&str]) -> Vec<DiffLine> {
    // Naming the algorithm keeps the library's others out of the module.
    let mut found = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    let hunks = group_diff_ops(found.into_inner().into_ops(), CONTEXT_LINES);
    let changes = hunks.iter().flatten().flat_map(|step| step.iter_changes(old, new));
    let shown = changes.map(|change| DiffLine {
        kind: match change.tag() {
            ChangeTag::Equal => "context",
            ChangeTag::Delete => "removed",
            ChangeTag::Insert => "added",
        },
        line: change.old_index().or(change.new_index()).unwrap_or_default() + 1,
        text: bare(change.value()).into(),
    });
    shown.collect()
}

/// A line without its ending or a byte order mark.
fn bare(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n'])
}

/// The line with other words, and the same indent, list marker and ending.
fn reworded(line: &str, words: &str) -> String {
    let lead = line.trim_end().strip_suffix(words_of(line)).unwrap_or_default();
    [lead, words, line.strip_prefix(line.trim_end()).unwrap_or_default()].concat()
}

fn line_ending(memory: &str) -> &'static str {
    match memory.matches('\n').count() {
        0 if memory.contains('\r') => "\r",
        all if 2 * memory.matches("\r\n").count() > all => "\r\n",
        _ => "\n",
    }
}

/// The lines that add `rules` to the end of a file, in the style of its own lists.
fn as_items(rules: &[&str], file: &[String]) -> Vec<String> {
    // One more item shows whether it would land in a block of code that was left open.
    let mut lines = markdown::read(file.iter().map(|line| bare(line)).chain(["- item"]));
    let opening = if lines.pop().is_some_and(|item| item.block == Block::Code) {
        let fence = lines.iter().rfind(|line| line.block == Block::Fence);
        fence.and_then(|line| line.text.trim().split(|char| !matches!(char, '`' | '~')).next())
    } else {
        // HTML runs on to the next blank line.
        lines.last().filter(|line| line.text.starts_with('<')).map(|_| "")
    };

    lines.retain(|line| !line.text.trim().is_empty());
    let last_list = lines.rsplit(|line| !line.in_list).next().unwrap_or_default();
    let mut latest = markers(last_list);
    let last = latest.next().unwrap_or_else(|| {
        let bullet = markers(&lines).find(|marker| marker.number.is_none());
        Marker { indent: "", number: None, mark: bullet.map_or("- ", |bullet| bullet.mark) }
    });
    // Some lists number every item 1.
    let step = u32::from(latest.next().is_none_or(|before| before.number != last.number));
    let items = (1..).zip(rules).map(|(nth, rule)| {
        let number = last.number.map(|number| number.saturating_add(step * nth).to_string());
        [last.indent, &number.unwrap_or_default(), last.mark, rule].concat()
    });
    opening.map(String::from).into_iter().chain(items).collect()
}

/// What stands before the words of a list item.
struct Marker<'a> {
    indent: &'a str,
    number: Option<u32>,
    mark: &'a str,
}

/// The markers of the outermost items, last first.
fn markers<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Marker<'a>> {
    lines.iter().rev().filter(|line| line.starts_item).filter_map(|line| {
        let unindented = line.text.trim_start();
        let (marker, _) = list_marker(unindented)?;
        let mark = marker.trim_start_matches(|char: char| char.is_ascii_digit());
        let number = marker.strip_suffix(mark)?.parse().ok();
        Some(Marker { indent: line.text.strip_suffix(unindented)?, number, mark })
    })
}
