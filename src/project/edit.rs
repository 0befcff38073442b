//! Changing lines of project memory and leaving every other byte as it was.
//!
//! The host applies the splices to its own string, so even a lone surrogate survives.

// Only the wasm exports edit whole files.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

use std::ops::Range;

use serde::Serialize;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use super::addition::{addition, without_imports};
use crate::error::{Code, Result};
use crate::text::markdown::{self, Block};
use crate::text::secrets::{MASK, Secrets};
use crate::text::{self, list_marker, words_of};

pub const MAX_RULE_LENGTH: usize = 2_000;
const CONTEXT_LINES: usize = 2;
/// The most bytes that a list marker, a new heading and their line ends add to a rule.
const ROOM_FOR_MARKUP: usize = 32;
const STOPS: [char; 6] = ['.', '!', '?', '。', '！', '？'];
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
    /// The first unit that is replaced.
    pub start: usize,
    /// Where the old text goes on.
    pub end: usize,
    /// The replacement.
    pub text: String,
}

/// A changed line, or one of its neighbours.
#[derive(Serialize)]
pub struct DiffLine {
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
        let new = given.as_ref().map(|new| to_write(new, old.as_deref().unwrap_or("")));
        let new = new.transpose()?;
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
    let (place, new_lines) = addition(&added, &bare_lines(&revised), usize::MAX);
    let text = insertion(&new_lines, revised.get(place.wrapping_sub(1)).copied(), memory);
    let before = kept.get(place.wrapping_sub(1));
    let start = before.filter(|_| place < kept.len()).map_or(END, |(_, end)| *end);
    let earlier = splices.partition_point(|splice| splice.start < start);
    splices.insert(earlier, Splice { start, end: start, text });
    let later = revised.split_off(place);
    revised.extend(new_lines.iter().map(String::as_str));
    revised.extend(later);
    Ok(Change { splices, diff: diff(&lines, &revised) })
}

/// `memory` with a line for `rule`, which ends within the first `room` bytes if it can.
pub fn with_rule(memory: &str, rule: &str, room: usize) -> Result<String> {
    let rule = to_write(one_rule(rule)?, "")?;
    let (mark, memory) = memory.split_at(if memory.starts_with('\u{feff}') { 3 } else { 0 });
    let lines = lines_of(memory);
    let add_length = |end: &mut usize, line: &&str| {
        *end += line.len();
        Some(*end)
    };
    let ends: Vec<usize> = lines.iter().scan(mark.len(), add_length).collect();
    let lines_within = |bytes| ends.partition_point(|end| *end <= bytes);
    let is_it = |it: &Passage| it.words == text::one_line(&rule);
    if passages(memory, &rule).iter().any(|it| is_it(it) && it.lines.end <= lines_within(room)) {
        return Ok([mark, memory].concat());
    }
    let limit = lines_within(room.saturating_sub(rule.len() + ROOM_FOR_MARKUP));
    let (place, new_lines) = addition(&[rule], &bare_lines(&lines), limit);
    let (above, below) = lines.split_at(place.min(lines.len()));
    let text = insertion(&new_lines, above.last().copied(), memory);
    Ok([mark, &above.concat(), &text, &below.concat()].concat())
}

/// A list item or a line of prose, with the lines that it wraps onto.
#[derive(Serialize)]
pub struct Passage {
    /// From 0.
    lines: Range<usize>,
    /// On one line, without the list marker.
    words: String,
}

/// The passages that read `words`, or else those that have them as whole sentences.
pub fn passages(memory: &str, words: &str) -> Vec<Passage> {
    let wanted = unmarked(words_of(words));
    // Most files lack the words, and this tells so without reading them as Markdown.
    let longest = wanted.split(MASK).flat_map(|it| it.split(' ')).max_by_key(|it| it.len());
    if !memory.replace("**", "").replace('`', "").contains(longest.unwrap_or_default()) {
        return Vec::new();
    }
    let read = |it: &str| match wanted.contains(MASK) {
        true => unmarked(&Secrets::default().mask(it)),
        false => unmarked(it),
    };
    let mut all: Vec<Passage> = Vec::new();
    let mut open = None;
    let lines = markdown::read(lines_of(memory).into_iter().map(bare));
    for (at, line) in lines.iter().enumerate() {
        let words = text::one_line(words_of(line.text.trim_start_matches(['>', ' '])));
        if line.block != Block::Text || words.is_empty() {
            open = None;
            continue;
        }
        let is_unmarked = list_marker(line.text.trim_start()).is_none();
        let is_wrapped = |last: &&mut Passage| {
            let is_indented = line.in_list && line.text.starts_with([' ', '\t']);
            let runs_on = !last.words.ends_with(STOPS) && words.starts_with(char::is_lowercase);
            open == Some(line.in_list) && is_unmarked && (is_indented || runs_on)
        };
        if let Some(last) = all.last_mut().filter(is_wrapped) {
            (last.lines.end, last.words) = (at + 1, [&last.words, " ", &words].concat());
        } else {
            all.push(Passage { lines: at..at + 1, words });
        }
        open = Some(line.in_list);
    }
    let (whole, mut others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| !wanted.is_empty() && read(&it.words) == wanted);
    others.retain(|it| whole.is_empty() && has_sentence(&read(&it.words), &wanted));
    whole.into_iter().chain(others).collect()
}

/// `memory` with `wording` in place of each passage that has `words`, or without those passages.
/// Where `words` are one sentence of several, the others stay.
pub fn rewritten(memory: &str, words: &str, wording: Option<&str>) -> Result<String> {
    let (mark, memory) = memory.split_at(if memory.starts_with('\u{feff}') { 3 } else { 0 });
    let mut lines: Vec<String> = lines_of(memory).into_iter().map(String::from).collect();
    let wanted = unmarked(words_of(words));
    for passage in passages(memory, words).into_iter().rev() {
        let new = wording.map(|it| to_write(one_rule(it)?, &passage.words)).transpose()?;
        let new = new.unwrap_or_default();
        let sentences = text::statements(&passage.words);
        let own = sentences.iter().find(|it| unmarked(&it.text) == wanted);
        let new = own.map_or(new.clone(), |own| passage.words.replacen(&own.text, &new, 1));
        let first = lines.get(passage.lines.start).filter(|_| !new.trim().is_empty());
        let line = first.map(|first| reworded(first, &text::one_line(&new)));
        lines.splice(passage.lines, line);
    }
    Ok([mark, &lines.concat()].concat())
}

/// The changed lines with their neighbours.
pub fn diff_of(before: &str, after: &str) -> Vec<DiffLine> {
    diff(&bare_lines(&lines_of(before)), &bare_lines(&lines_of(after)))
}

/// The words without emphasis, backticks or a last full stop, none of which changes a rule.
fn unmarked(words: &str) -> String {
    text::one_line(&words.replace("**", "").replace('`', "")).trim_end_matches(STOPS).into()
}

/// "Use pnpm" is no sentence of "Never use pnpm", or of "Use pnpm for the docs".
fn has_sentence(passage: &str, sentence: &str) -> bool {
    let is_it = |it: &text::Statement| unmarked(&it.text) == sentence;
    passage.contains(sentence) && text::statements(passage).iter().any(is_it)
}

fn one_rule(rule: &str) -> Result<&str> {
    let rule = words_of(rule);
    if rule.is_empty() || rule.contains(text::is_line_end) || text::length(rule) > MAX_RULE_LENGTH {
        let message = format!("a rule must be one line of 1 to {MAX_RULE_LENGTH} characters");
        return Err(Code::InvalidInput.error(message));
    }
    Ok(rule)
}

/// The words of a rule as they may stand in memory, in place of the `old` ones.
fn to_write(rule: &str, old: &str) -> Result<String> {
    if rule.contains(MASK) {
        let message = "the rule holds [secret] in place of a secret; word it without that";
        return Err(Code::InvalidInput.error(message));
    }
    Ok(without_imports(rule, old))
}

/// The text that puts `lines` into `memory` after the line `above`, which may lack its ending.
fn insertion(lines: &[String], above: Option<&str>, memory: &str) -> String {
    let ending = line_ending(memory);
    let unended = above.is_some_and(|line| !line.ends_with(['\r', '\n']) && line != "\u{feff}");
    let block = lines.join(ending);
    if unended { [ending, &block].concat() } else { block + ending }
}

fn bare_lines<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines.iter().map(|line| bare(line)).collect()
}

fn diff(old: &[&str], new: &[&str]) -> Vec<DiffLine> {
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, old, new), CONTEXT_LINES);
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
