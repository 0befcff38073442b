//! Reading a hint or an objection out of a reply, as the two have the same form.

use crate::project::{Status, Suggestion};
use crate::text::matching::MAX_LINE_LENGTH;
use crate::text::reply::{self, Reason, UNREADABLE};
use crate::text::{self, statements};

pub const FALSE_QUOTE: Reason = "false-quote";

/// A hint is an observation and an offer. With more sentences, the model is chatting.
const MAX_SENTENCES: usize = 2;
/// A piece this short is not a sentence, but what follows the full stop of an abbreviation.
const FRAGMENT_BYTES: usize = 20;
const MAX_CITED: usize = 8;

/// Signs that the model talks about its task instead of doing it.
const TALK_ABOUT_THE_TASK: &str = "as an ai,|i'm sorry|申し訳|confidence:|score:|these instructions\
    |as instructed|確信度|スコア:";

pub struct Remark {
    pub sentence: String,
    pub rule: Option<String>,
    pub quotes: Vec<String>,
    pub conflict: Option<String>,
}

/// Reads labelled lines, or one bare sentence.
pub fn read(reply: &str) -> Result<Remark, Reason> {
    let lines = reply::lines_unless_silent(reply)?;
    let all = |label| lines.iter().filter(move |it| it.label == label).map(|it| it.words.as_str());
    let filled = |label| all(label).filter(|words| !reply::is_silence(words));
    let bare = match lines.as_slice() {
        [only] if only.label == "rule" => Some(only),
        [first, ..] if first.label.is_empty() && all("").count() == 1 => Some(first),
        _ => None,
    };
    let sentence = all("hint").next().or(bare.map(|line| line.words.as_str()));
    let sentence = reply::short_line(sentence.ok_or(UNREADABLE)?)?;
    let folded = text::folded(&sentence);
    let sentences = statements(&sentence).into_iter().filter(|it| it.text.len() > FRAGMENT_BYTES);
    if sentences.count() > MAX_SENTENCES
        || TALK_ABOUT_THE_TASK.split('|').any(|sign| folded.contains(sign))
    {
        return Err(UNREADABLE);
    }
    let excerpt = |words| text::head(words, MAX_LINE_LENGTH).to_owned();
    Ok(Remark {
        sentence,
        rule: filled("rule").next().map(reply::short_line).transpose()?,
        quotes: filled("quote").take(MAX_CITED).map(excerpt).collect(),
        conflict: filled("conflict").next().map(excerpt),
    })
}

/// Refuses a remark that repeats an `earlier` suggestion.
pub fn refuse_repeat(earlier: Option<&Suggestion>) -> Result<(), Reason> {
    match earlier {
        Some(earlier) if earlier.status == Status::Dismissed => Err("dismissed"),
        Some(_) => Err("repeat"),
        None => Ok(()),
    }
}
