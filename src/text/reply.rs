//! Reading a model's reply as labelled lines, in the form that was asked for or in a sloppier one.

use serde_json::Value as Json;

use super::markdown::{is_fence, list_marker, words_of};
use super::matching::MAX_LINE_LENGTH;
use crate::text;

const THINKING_TAGS: [&str; 3] = ["think>", "thinking>", "reasoning>"];
const SILENCES: &str = "none なし 無し 特になし 該当なし ありません 特にありません na null nothing";

/// Why a reply gives nothing. It is the `reason` of an event.
pub type Reason = &'static str;
pub const NONE: Reason = "none";
pub const UNREADABLE: Reason = "unreadable";

/// Each label that a prompt asks for, followed by what models write in its place.
const LABELS: [&str; 12] = [
    "hint remark",
    "rule ルール 規則",
    "said message messages evidence citations sources numbers 根拠 発言",
    "quote quotes text 引用",
    "same",
    "scope",
    "memory",
    "conflict",
    "add",
    "remove",
    "replace",
    "with",
];

/// One line of a reply that is not blank.
pub struct Line {
    /// The first name of one of [`LABELS`], or nothing.
    pub label: &'static str,
    /// What follows the label, or else the whole line.
    pub words: String,
}

/// The reply without the model's thinking.
pub fn answer(mut reply: &str) -> Result<&str, Reason> {
    for tag in THINKING_TAGS {
        reply = reply.rsplit_once(&format!("</{tag}")).map_or(reply, |(_, answer)| answer);
        if reply.contains(&format!("<{tag}")) {
            return Err(UNREADABLE);
        }
    }
    Ok(reply.trim())
}

/// The lines of the answer. Chatter around a fenced block is left out.
pub fn lines(reply: &str) -> Result<Vec<Line>, Reason> {
    let answer = answer(reply)?;
    let mut is_chatter = text::lines(answer).any(is_fence);
    let mut kept = Vec::new();
    for line in text::lines(answer).map(text::one_line) {
        if is_fence(&line) {
            is_chatter = !is_chatter;
        } else if !line.is_empty() && (!is_chatter || labelled(&line).is_some()) {
            kept.push(line);
        }
    }
    let mut lines = Vec::new();
    match serde_json::from_str(&kept.concat()) {
        Ok(json @ (Json::Array(_) | Json::Object(_))) => push_json("", &json, &mut lines),
        _ => return Ok(kept.iter().flat_map(|line| fields_of(line)).collect()),
    }
    if lines.is_empty() { Err(UNREADABLE) } else { Ok(lines) }
}

/// The same, unless the reply says that there is nothing.
pub fn lines_unless_silent(reply: &str) -> Result<Vec<Line>, Reason> {
    lines(reply).and_then(|lines| if are_silent(&lines) { Err(NONE) } else { Ok(lines) })
}

/// A last line such as "CONFLICT: NONE" leaves a field empty, and is no verdict.
pub fn are_silent(lines: &[Line]) -> bool {
    let is_verdict = |line: &Line| line.label.is_empty() && is_verdict_of_silence(&line.words);
    lines.first().is_none_or(is_verdict) || lines.last().is_some_and(is_verdict)
}

pub fn is_silence(text: &str) -> bool {
    let letters = text::letters(text);
    letters.is_empty() || SILENCES.split(' ').any(|silence| silence == letters)
}

/// Words that can stand as one sentence or one line of memory. A whole file cannot.
pub fn short_line(words: &str) -> Result<String, Reason> {
    let words = unwrapped(list_marker(words).map_or(words, |(_, words)| words));
    let structured = words.starts_with(['{', '<'])
        || words.starts_with("[\"")
        || words.starts_with("[{")
        || words.starts_with('#') && words.contains("# ");
    if structured || text::length(words) > MAX_LINE_LENGTH {
        return Err(UNREADABLE);
    }
    if is_silence(words) { Err(NONE) } else { Ok(words.into()) }
}

/// "NONE", with or without an explanation on either side. "None of the tests…" is a sentence.
fn is_verdict_of_silence(line: &str) -> bool {
    let mut clauses = line
        .split(['.', ':', '(', '—', '–', '。', '：', '（'])
        .flat_map(|part| part.split(" - "))
        .filter(|clause| clause.chars().any(char::is_alphanumeric));
    clauses.next().is_none_or(is_silence)
        || clauses.last().is_some_and(|last| last.contains("NONE") && is_silence(last))
        || line.trim_end_matches(['.', '*']).ends_with("answer is NONE")
}

fn label_named(name: &str) -> Option<&'static str> {
    let name = text::letters(name);
    let name = name.trim_end_matches(|char: char| char.is_ascii_digit());
    LABELS.iter().find(|names| names.split(' ').any(|known| known == name))?.split(' ').next()
}

/// Splits `HINT: words`.
fn labelled(line: &str) -> Option<(&'static str, &str)> {
    let (name, words) = words_of(line.trim_start_matches(['#', ' '])).split_once([':', '：'])?;
    let words = if name.matches("**").count() == 1 { words.trim_start_matches('*') } else { words };
    Some((label_named(name)?, words))
}

/// One line may hold several fields, as in `RULE: Use pnpm. SAID: 1, 2`.
fn fields_of(line: &str) -> Vec<Line> {
    let Some((mut label, words)) = labelled(line) else {
        return vec![Line { label: "", words: line.into() }];
    };
    let field = |label, words: &str| Line { label, words: unwrapped(words).into() };
    let (mut fields, mut open) = (Vec::new(), String::new());
    for part in words.split_inclusive([':', '：']) {
        let name_end = part.trim_end_matches([':', '：']).trim_end_matches('*');
        let before = name_end.trim_end_matches(|char: char| char.is_ascii_uppercase());
        let name = name_end.strip_prefix(before).filter(|_| part.ends_with([':', '：']));
        // Only a label as the prompt spells it: a rule may well say "ADD: " or "note: ".
        let next = name.filter(|name| "RULE SAID QUOTE SAME SCOPE MEMORY CONFLICT".contains(name));
        match next.and_then(label_named) {
            Some(next) => {
                open.push_str(before.trim_end_matches(['|', '*', ';', '(', '-', '—', ' ']));
                fields.push(field(label, &std::mem::take(&mut open)));
                label = next;
            }
            None => open.push_str(if open.is_empty() && !fields.is_empty() {
                part.trim_start_matches('*')
            } else {
                part
            }),
        }
    }
    fields.push(field(label, &open));
    fields
}

fn push_json(label: &'static str, json: &Json, lines: &mut Vec<Line>) {
    let mut push = |words: &str| lines.push(Line { label, words: text::one_line(words) });
    match json {
        Json::Array(items) if items.is_empty() && label.is_empty() => push("NONE"),
        Json::Array(items) => items.iter().for_each(|item| push_json(label, item, lines)),
        Json::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().map(|it| (label_named(it.0), it.1)).collect();
            fields.sort_by_key(|(label, _)| *label != Some("rule"));
            for (label, value) in fields {
                push_json(label.unwrap_or_default(), value, lines);
            }
        }
        Json::String(words) if !label.is_empty() => push(words),
        Json::Number(number) if !label.is_empty() => push(&number.to_string()),
        _ => {}
    }
}

/// The words without quotation marks or emphasis around the whole of them.
fn unwrapped(words: &str) -> &str {
    let words = words.trim();
    let pairs = [("\"", "\""), ("“", "”"), ("「", "」"), ("**", "**"), ("`", "`"), ("```", "```")];
    let inside = pairs.into_iter().find_map(|(open, close)| {
        words.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
    });
    inside.unwrap_or(words).trim()
}
