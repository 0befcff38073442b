//! Reading what a model replied, in the form that was asked for or in a sloppier one.

use crate::project::{Status, Suggestion};
use crate::text::matching::MAX_LINE_LENGTH;
use crate::text::{self, is_fence, list_marker, statements};

/// An observation and an offer. More is a model chatting.
const MAX_SENTENCES: usize = 2;
/// What an abbreviation's full stop cuts off is no sentence.
const FRAGMENT_BYTES: usize = 20;

const MAX_CITED: usize = 8;

const THINKING_TAGS: [&str; 3] = ["think>", "thinking>", "reasoning>"];
const SILENCES: &str = "none なし 無し 特になし 該当なし ありません 特にありません na null nothing";
/// Signs that the model talks about its task instead of doing it.
const TALK_ABOUT_THE_TASK: [&str; 9] = [
    "as an ai,",
    "i'm sorry",
    "申し訳",
    "confidence:",
    "score:",
    "these instructions",
    "as instructed",
    "確信度",
    "スコア:",
];

/// Why a reply gives nothing. It is the `reason` of an event.
pub type Reason = &'static str;
pub const NONE: Reason = "none";
pub const UNREADABLE: Reason = "unreadable";
pub const FALSE_QUOTE: Reason = "false-quote";
pub const NO_MODEL: Reason = "no-llm";
pub const FAILED: Reason = "llm-error";

/// Refuses a reply that repeats an `earlier` suggestion.
pub fn refuse_repeat(earlier: Option<&Suggestion>) -> Result<(), Reason> {
    match earlier {
        Some(earlier) if earlier.status == Status::Dismissed => Err("dismissed"),
        Some(_) => Err("repeat"),
        None => Ok(()),
    }
}

/// One thing that the model has to say to the person.
#[derive(Default)]
pub struct Remark {
    pub sentence: String,
    pub rule: Option<String>,
    pub quotes: Vec<String>,
    pub conflict: Option<String>,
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

/// The lines of a short answer that are not blank: those of its fenced block, if it has one.
pub fn lines(reply: &str) -> Result<Vec<String>, Reason> {
    let mut lines: Vec<String> = text::lines(answer(reply)?).map(text::one_line).collect();
    if let Some(fence) = lines.iter().position(|line| is_fence(line)) {
        lines.drain(..=fence);
        lines.truncate(lines.iter().position(|line| is_fence(line)).unwrap_or(lines.len()));
    }
    lines.retain(|line| !line.is_empty());
    // A last line such as "CONFLICT: NONE" leaves a field empty, and is no verdict.
    let verdict = |line: &String| labelled(line).is_none() && is_verdict_of_silence(line);
    match (lines.first(), lines.last()) {
        (Some(first), Some(last)) if !verdict(first) && !verdict(last) => Ok(lines),
        _ => Err(NONE),
    }
}

pub fn is_silence(text: &str) -> bool {
    let letters = text::letters(text);
    letters.is_empty() || SILENCES.split(' ').any(|silence| silence == letters)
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

/// Splits `HINT: words` into one of our labels, in lower case, and the words.
pub fn labelled(line: &str) -> Option<(&'static str, &str)> {
    const LABELS: [&str; 9] =
        ["hint", "remark", "rule", "quote", "conflict", "add", "remove", "replace", "with"];
    let line = list_marker(line).map_or(line, |(_, words)| words);
    let (label, words) = line.split_once([':', '：'])?;
    let words =
        if label.matches("**").count() == 1 { words.trim_start_matches('*') } else { words };
    let label = text::letters(label);
    Some((LABELS.into_iter().find(|known| *known == label)?, unwrapped(words)))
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

/// Reads labelled lines, or one bare sentence.
pub fn remark(reply: &str) -> Result<Remark, Reason> {
    let lines = lines(reply)?;
    let field = |names: &[&str]| {
        let mut fields = lines.iter().filter_map(|line| labelled(line));
        fields.find(|(label, _)| names.contains(label)).map(|(_, words)| words)
    };
    let filled = |name| field(&[name]).filter(|words| !is_silence(words));
    let bare = match lines.as_slice() {
        [first, rest @ ..] if rest.iter().all(|line| labelled(line).is_some()) => {
            Some(first.as_str()).filter(|first| rest.is_empty() || labelled(first).is_none())
        }
        _ => None,
    };
    let sentence = short_line(field(&["hint", "remark"]).or(bare).ok_or(UNREADABLE)?)?;
    let folded = text::folded(&sentence);
    let sentences =
        statements(&sentence).into_iter().filter(|part| part.text.len() > FRAGMENT_BYTES);
    if sentences.count() > MAX_SENTENCES
        || TALK_ABOUT_THE_TASK.iter().any(|sign| folded.contains(sign))
    {
        return Err(UNREADABLE);
    }
    let excerpt = |words| text::head(words, MAX_LINE_LENGTH).to_owned();
    let fields = lines.iter().filter_map(|line| labelled(line));
    let quotes = fields.filter(|(label, words)| *label == "quote" && !is_silence(words));
    Ok(Remark {
        sentence,
        rule: filled("rule").map(short_line).transpose()?,
        quotes: quotes.take(MAX_CITED).map(|(_, words)| excerpt(words)).collect(),
        conflict: filled("conflict").map(excerpt),
    })
}
