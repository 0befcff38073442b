//! The open tasks as lines for a model. These bytes are part of every released timing.

use super::{Status, TaskList};
use crate::tag;

const MAX_LINES: usize = 20;
const MAX_SUBJECT: usize = 160;
/// How much of an id is shown.
pub const MAX_ID: usize = 64;

/// One line for each open task, those in progress first, and a count of any that are left out.
pub fn open_tasks(list: &TaskList) -> String {
    let with = |status| list.open().filter(move |task| task.status == status);
    let mut lines = String::new();
    for task in with(Status::InProgress).chain(with(Status::Pending)).take(MAX_LINES) {
        lines.push_str("- ");
        if task.id != task.subject {
            lines.extend(["#", &one_line(&task.id, MAX_ID), " "]);
        }
        lines.extend(["[", task.status.name(), "] ", &one_line(&task.subject, MAX_SUBJECT), "\n"]);
    }
    let left_out = list.open().count().saturating_sub(MAX_LINES);
    if left_out > 0 {
        lines.push_str(&format!("({left_out} more not shown)\n"));
    }
    lines
}

/// Someone else's text as part of one line, cut to `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text.split(is_gap);
    let mut line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if let Some((cut, _)) = line.char_indices().nth(limit) {
        line.truncate(cut);
        line.push('…');
    }
    tag::defuse(&line)
}

/// Spaces, control characters, and those that reorder or hide text.
fn is_gap(char: char) -> bool {
    char.is_whitespace()
        || char.is_control()
        || matches!(char, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}
