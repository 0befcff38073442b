//! Task calls as the release that wrote format 1 read them, mistakes included: its digests stem
//! from that reading.

use crate::tasks::{Change, MAX_TASKS, Status, TaskCall, read_list};
use crate::value::Value;

/// What it took `call` to ask for, or `None` if it saw no task call there.
pub fn released_change(call: &TaskCall, input: Value<'_>) -> Option<Change> {
    input.with_parsed(|input| {
        if call.is_in_script() || (call.dialect == "oh-my-pi" && input.word("op").is_empty()) {
            return None;
        }
        let list = input.any(&["todos", "plan", "todoList", "tasks"]);
        let mut change = match &call.change {
            Change::Merge(_) => read_list(list, &["content", "description"])
                .map_or(Change::Unreadable, Change::Replace),
            change => change.clone(),
        };
        match &mut change {
            Change::Replace(tasks) => list.with_parsed(|list| {
                let items = list.items(MAX_TASKS).filter(|item| item.word("status") != "deleted");
                let misread = tasks.iter_mut().zip(items).filter(|(_, it)| has_newer_status(*it));
                misread.for_each(|(task, _)| task.status = Status::Pending);
            }),
            Change::Add(tasks) if has_newer_status(input) => {
                tasks.iter_mut().for_each(|task| task.status = Status::Pending);
            }
            Change::Update(_, patch) if has_newer_status(input) => patch.status = None,
            _ => {}
        }
        Some(change)
    })
}

fn has_newer_status(holder: Value<'_>) -> bool {
    let word = holder.word("status");
    !word.is_empty() && !Status::is_schema_word(&word)
}
