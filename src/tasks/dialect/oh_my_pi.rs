//! oh-my-pi's `todo`: tasks in phases, each known by its text.

use super::Dialect;
use crate::tasks::task::read_text;
use crate::tasks::{CallEffect, Change, MAX_TASKS, Status, Target, Task};
use crate::value::{Kind, Value};

const DEFAULT_PHASE: &str = "Tasks";

pub static DIALECT: Dialect = Dialect {
    name: "oh-my-pi",
    tools: &["todo"],
    call,
    result: |answer| phases(answer.data.get("phases")).map(CallEffect::Listed),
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
        "" => without_op(input)?,
        _ => return None,
    })
}

/// Models often leave `op` out. oh-my-pi mends that where the other arguments allow one meaning.
fn without_op(input: Value<'_>) -> Option<Change> {
    if !input.get("list").is_empty() {
        return phases(input.get("list")).map(Change::Replace);
    }
    // oh-my-pi's items are plain texts, which also tells its tool from other tools of this name.
    let tasks = phase(input).filter(|_| input.get("items").at(0).is(Kind::Text))?;
    Some(if input.get("phase").is_empty() { Change::Begin(tasks) } else { Change::Add(tasks) })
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
    let name = read_text(holder.any(&["phase", "name"])).unwrap_or_else(|| DEFAULT_PHASE.into());
    let items = holder.any(&["items", "tasks"]);
    let task = |item: Value<'_>| {
        let text = read_text(item).or_else(|| read_text(item.get("content")))?;
        let status = Status::from_word(&item.word("status")).unwrap_or_default();
        Some(Task { phase: name.clone(), ..Task::new(text.clone(), text, status) })
    };
    (items.is(Kind::List) && items.len() <= MAX_TASKS)
        .then(|| items.items(MAX_TASKS).map(task).collect())?
}
