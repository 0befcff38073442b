//! The list through compactions, and the histories that only look like one.
#![cfg(not(target_arch = "wasm32"))]

mod any_cut;
mod lookalikes;
mod pruning;
mod summaries;
#[path = "../support/mod.rs"]
mod support;

use support::*;

const BOTH: [&str; 2] = ["1:Write the parser:in_progress", "2:Test it:pending"];

/// The person's first message, a write of two open tasks, five idle steps, and a request.
fn at_work(format: &'static Format) -> Conversation {
    let mut chat = Conversation::new(format, json!({}));
    chat.write(OPEN).idle(5);
    chat.request();
    chat
}

/// The system message, where the format has one, and the person's first message.
fn opening(format: &Format) -> Vec<Json> {
    [format.system("You are a coder."), format.user("Build it.")].concat()
}

/// The messages of the last `count` steps of one call each.
fn last_steps(chat: &Conversation, count: usize) -> Vec<Json> {
    let calls = [call("Read", json!({})).id("any")];
    let each = chat.format.ask(&calls).len() + chat.format.answer(&calls).len();
    chat.history[chat.history.len() - count * each..].to_vec()
}

/// The next request lists both tasks at its end, and the three after it add nothing.
#[track_caller]
fn assert_listed_once(chat: &mut Conversation) {
    let (format, sent) = (chat.format, chat.request());
    assert_eq!(chat.tasks_now(), BOTH, "{format}");
    let blocks = blocks_in(&sent[sent.len() - 1..]);
    assert!(blocks.len() == 1 && blocks[0].contains("summarized"), "{format}: {sent:?}");
    assert!(OPEN.iter().all(|(subject, _)| blocks[0].contains(subject)), "{format}");
    assert_eq!(chat.restore().request(), sent, "a retry in {format}");
    assert!(chat.idle(4).is_empty(), "{format}");
    assert_eq!(chat.sent[..sent.len()], sent, "it stays in {format}");
}
