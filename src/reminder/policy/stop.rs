//! Whether an agent that has stopped is sent on.

use crate::format::{self, Message};
use crate::tasks::TaskList;

const MAX_CONTINUATIONS: u32 = 2;
/// Enough of a reply's end to hold a question and its list of choices.
const CLOSING_LENGTH: usize = 2_000;

/// What is known when `onStop` is called.
pub struct Stop<'a> {
    pub list: &'a TaskList,
    /// The last few items of the reply, latest first.
    pub reply: &'a [Message<'a>],
    /// The model has ended its turn, with nothing left to run.
    pub has_stopped: bool,
    /// Continuations since the person last wrote.
    pub continuations: u32,
    pub aborted: bool,
    pub hold: bool,
}

impl Stop<'_> {
    /// Why the agent may stop, or `None` if it should go on.
    pub fn reason_to_allow(&self) -> Option<&'static str> {
        let stop_reason = self.reply.first().map(|last| last.value.word("stopReason"));
        let was_cut = matches!(stop_reason.as_deref(), Some("aborted" | "error"));
        let mut texts = self.reply.iter().map(|item| format::closing_words(item, CLOSING_LENGTH));
        let words = texts.find(|words| !words.trim().is_empty());
        let reasons = [
            (self.list.open().next().is_none(), "no-open-task"),
            (!self.list.has_work(), "blocked"),
            (!self.has_stopped, "not-a-stop"),
            (self.aborted || was_cut, "aborted"),
            (self.hold, "hold"),
            (words.is_some_and(|words| asks(&words)), "question"),
            (self.continuations >= MAX_CONTINUATIONS, "limit"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }
}

/// Whether the last line before any list of choices holds a question. In doubt, it does.
fn asks(words: &str) -> bool {
    let lines = words.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let choices = lines.clone().take_while(|line| is_choice(line)).count();
    lines.take(choices + 1).any(is_question)
}

fn is_choice(line: &str) -> bool {
    let mut rest = line.chars().skip_while(|char| char.is_numeric());
    line.starts_with(['-', '・', '•'])
        || line.starts_with("* ")
        || matches!(rest.next(), Some('.' | ')' | '．'))
        || (line.starts_with(|char: char| char.is_ascii_alphabetic())
            && matches!(rest.next(), Some('.' | ')')))
}

fn is_question(line: &str) -> bool {
    // A mark with more text stuck to it is code or a URL.
    let ends_sentence = |after: &str| {
        after.chars().next().is_none_or(|next| !next.is_ascii() || " *_)\"'!".contains(next))
    };
    line.contains('？')
        || line.split('?').skip(1).any(ends_sentence)
        || ["ますか", "ですか", "でしょうか", "しょうか", "ませんか"]
            .iter()
            .any(|ending| line.trim_end_matches('。').ends_with(ending))
}
