//! Whether an agent that has stopped is sent on.

use super::Context;
use super::history::History;
use crate::format::{self, Message};
use crate::value::Value;

const MAX_CONTINUATIONS: u32 = 2;
/// Enough of a reply's end to hold a question and its list of choices.
const CLOSING_LENGTH: usize = 2_000;

/// Why the agent may stop, or `None` if it should go on.
pub fn reason_to_allow(
    history: &History,
    messages: Value<'_>,
    context: &Context<'_>,
) -> Option<&'static str> {
    let progress = history.inbox.preview(&history.ledger);
    let (turn, list) = (&progress.turn, progress.board.list());
    let placed = history.ledger.steps().iter().zip(&history.layout.positions).rev();
    let reply: Vec<Message<'_>> = placed
        .take_while(|(step, _)| step.is_reply())
        .take(4)
        .map(|(_, at)| Message::new(messages, *at as usize))
        .collect();
    let was_cut = reply
        .first()
        .is_some_and(|last| matches!(&*last.value.word("stopReason"), "aborted" | "error"));
    let words = reply
        .iter()
        .map(|item| format::closing_words(item, CLOSING_LENGTH))
        .find(|it| !it.trim().is_empty());
    let reasons = [
        (list.open().next().is_none(), "no-open-task"),
        (!list.has_work(), "blocked"),
        (!turn.replied || turn.unanswered_calls > 0 || turn.server_tool_running, "not-a-stop"),
        (context.aborted || was_cut, "aborted"),
        (context.hold, "hold"),
        (words.is_some_and(|words| asks(&words)), "question"),
        (turn.continuations >= MAX_CONTINUATIONS, "limit"),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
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
