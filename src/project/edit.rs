//! Changing lines of project memory and leaving every other byte as it was.
//!
//! The host applies the splices to its own string, so even a lone surrogate survives.

use serde::Serialize;
use similar::algorithms::{Capture, Replace, myers};
use similar::{ChangeTag, group_diff_ops};

use super::addition::{addition, without_imports};
use crate::error::{Code, Result};
use crate::text::secrets::{MASK, Secrets};
use crate::text::{self, words_of};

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
    let mut rewritten: Vec<(usize, Option<String>)> = Vec::new();
    let mut added: Vec<String> = Vec::new();
    for Edit { old, new: given } in edits {
        let new = given.as_ref().map(|new| without_imports(new, old.as_deref().unwrap_or("")));
        if new.as_ref().is_some_and(|new| new.contains(MASK)) {
            let message = "the rule holds [secret] in place of a secret; word it without that";
            return Err(Code::InvalidInput.error(message));
        }
        let is_new = |line: &&str| [&new, given].iter().any(|it| it.as_deref() == Some(line));
        let is_there = lines.iter().any(|line| is_new(&words_of(line)));
        match (old.as_ref().map(|old| place_of(old, memory, secrets)), new) {
            (Some(Some(place)), new) => rewritten.push((place, new)),
            (None, Some(new)) if !is_there && !added.contains(&new) => added.push(new),
            (Some(None), Some(_)) if !is_there => {
                return Err(Code::InvalidInput.error("memory has changed since this was proposed"));
            }
            _ => {}
        }
    }

    let mut splices = Vec::new();
    // The lines that stay, each with where it ended in the old text.
    let mut kept: Vec<(String, usize)> = Vec::new();
    let mut start = 0;
    for (place, line) in lines.iter().enumerate() {
        let end = start + text::length(line);
        if let Some((_, new)) = rewritten.iter().find(|(target, _)| *target == place) {
            let text = new.as_ref().map(|new| reworded(line, new));
            kept.extend(text.clone().map(|text| (text, end)));
            // A byte order mark belongs to the file, not to its first line.
            let mark = if line.starts_with('\u{feff}') { "\u{feff}" } else { "" };
            splices.push(Splice { start, end, text: text.unwrap_or(mark.into()) });
        } else {
            kept.push(((*line).into(), end));
        }
        start = end;
    }

    let mut revised: Vec<&str> = kept.iter().map(|(line, _)| line.as_str()).collect();
    if added.is_empty() {
        return Ok(Change { splices, diff: diff(&lines, &revised) });
    }
    let file: Vec<&str> = revised.iter().map(|line| bare(line)).collect();
    let (place, new_lines) = addition(&added, &file);
    let (before, ending) = (kept.get(place.wrapping_sub(1)), line_ending(memory));
    let unended =
        before.is_some_and(|(line, _)| !line.ends_with(['\r', '\n']) && line != "\u{feff}");
    let block = new_lines.join(ending);
    let text = if unended { [ending, &block].concat() } else { block + ending };
    let start = before.filter(|_| place < kept.len()).map_or(END, |(_, end)| *end);
    let earlier = splices.partition_point(|splice| splice.start < start);
    splices.insert(earlier, Splice { start, end: start, text });
    let later = revised.split_off(place);
    revised.extend(new_lines.iter().map(String::as_str));
    revised.extend(later);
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
