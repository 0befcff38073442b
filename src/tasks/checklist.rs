//! Markdown checklists, which some tools take in place of an array.

use super::task::MAX_TEXT;
use super::{MAX_TASKS, Status, Task};

/// The items of a checklist at any depth, or `None` if there are too many. Other lines are notes.
pub fn parse(markdown: &str) -> Option<Vec<Task>> {
    let items = markdown.split(['\n', '\r']).filter_map(item).zip(1u32..).take(MAX_TASKS + 1);
    let tasks: Vec<Task> = items
        .map(|((status, subject), place)| {
            Task::new(place.to_string(), subject.chars().take(MAX_TEXT).collect(), status)
        })
        .collect();
    (tasks.len() <= MAX_TASKS).then_some(tasks)
}

fn item(line: &str) -> Option<(Status, &str)> {
    let is_bullet = |char: char| char.is_whitespace() || "-*+.)0123456789\u{feff}".contains(char);
    let (mark, rest) = line.trim_start_matches(is_bullet).strip_prefix('[')?.split_once(']')?;
    let status = match mark.trim() {
        "" => Status::Pending,
        "x" | "X" => Status::Completed,
        "-" | "~" => Status::InProgress,
        _ => return None,
    };
    // `[x](target)` is a link.
    (!rest.starts_with('(') && !rest.trim().is_empty()).then_some((status, rest.trim()))
}
