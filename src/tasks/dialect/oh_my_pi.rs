//! oh-my-pi's `todo`: tasks in phases, each known by its text.

use super::Dialect;
use crate::tasks::task::read_text;
use crate::tasks::{Change, MAX_TASKS, Outcome, Status, Target, Task};
use crate::value::{Kind, Value};

pub static DIALECT: Dialect = Dialect {
    name: "oh-my-pi",
    tools: &["todo"],
    call,
    result: |answer| phases(answer.data.get("phases")).map(Outcome::Listed),
};

fn call(_: &str, input: Value<'_>) -> Option<Change> {
    let target = (read_text(input.get("task")).map(Target::Id))
        .or_else(|| read_text(input.get("phase")).map(Target::Phase))
        .unwrap_or(Target::All);
    Some(match &*input.word("op") {
        "init" => Change::Replace(phases(input.get("list")).or_else(|| phase(input))?),
        "append" => Change::Add(phase(input)?),
        "start" => Change::set_status(target, Status::InProgress).exclusive(),
        "done" => Change::set_status(target, Status::Completed),
        "drop" => Change::set_status(target, Status::Cancelled),
        "block" => Change::set_status(target, Status::Blocked),
        "unblock" => Change::set_status(target, Status::Pending),
        "rm" => Change::Remove(target),
        "view" => Change::Read,
        _ => return None,
    })
}

fn phases(list: Value<'_>) -> Option<Vec<Task>> {
    let mut tasks = list.is(Kind::List).then(Vec::new)?;
    for item in list.items(MAX_TASKS) {
        tasks.extend(phase(item)?);
        if tasks.len() > MAX_TASKS {
            return None;
        }
    }
    Some(tasks)
}

/// One phase: `{ phase, items }` in a call, `{ name, tasks }` in a result.
fn phase(holder: Value<'_>) -> Option<Vec<Task>> {
    let name = read_text(holder.any(&["phase", "name"])).unwrap_or_default();
    let items = holder.any(&["items", "tasks"]);
    let task = |item: Value<'_>| {
        let text = read_text(item).or_else(|| read_text(item.get("content")))?;
        let status = Status::from_word(&item.word("status")).unwrap_or_default();
        Some(Task { phase: name.clone(), ..Task::new(text.clone(), text, status) })
    };
    (items.is(Kind::List) && items.len() <= MAX_TASKS)
        .then(|| items.items(MAX_TASKS).map(task).collect())?
}
