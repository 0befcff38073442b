//! Claude Code's `TaskCreate` family, which pi-tasks and our own tools share.

use super::{Answer, Dialect};
use crate::tasks::task::read_list;
use crate::tasks::{CallEffect, Change, MAX_TASKS, Status, Task};
use crate::value::{MAX_JSON_LENGTH, Value};

pub static DIALECT: Dialect = Dialect {
    name: "claude-tasks",
    tools: &["TaskCreate", "TaskUpdate", "TaskList", "TaskGet"],
    call,
    result,
};

fn call(tool: &str, input: Value<'_>) -> Option<Change> {
    match tool {
        "TaskCreate" => Change::create(input, "subject"),
        "TaskUpdate" => Change::update(input, input.any(&["taskId", "id", "task_id"]), "subject"),
        _ => Some(Change::Read),
    }
}

fn result(answer: &Answer<'_>) -> Option<CallEffect> {
    if answer.head.starts_with("Task #") && answer.head.split(' ').skip(2).eq(["not", "found"]) {
        return Some(CallEffect::Failed);
    }
    if *answer.change == Change::Read {
        return listed(answer).map(CallEffect::Listed);
    }
    // yoi's `TaskCreate` takes the same arguments and differs only in its result.
    (answer.created_after("Task #").or_else(|| answer.created_after("Created task ")))
        .or_else(|| answer.created_in(answer.data.get("task").get("id")))
        .or_else(|| answer.created_in(answer.data.get("taskid")))
}

/// The list in a result of `TaskList`, which mends what sub-agents changed out of sight.
fn listed(answer: &Answer<'_>) -> Option<Vec<Task>> {
    if let Some(tasks) = read_list(answer.data.get("tasks"), &["subject"]) {
        return Some(tasks);
    }
    if answer.head.starts_with("No tasks found") {
        return Some(Vec::new());
    }
    let text =
        answer.head.starts_with('#').then(|| answer.output.text().own_text(MAX_JSON_LENGTH))?;
    // One line that is no row, such as a host's note that it cut the output, spoils the list.
    let tasks: Vec<Task> = text.trim().lines().map(row).collect::<Option<_>>()?;
    (tasks.len() <= MAX_TASKS).then_some(tasks)
}

/// Reads `#2 [pending] Subject [blocked by #1]`.
fn row(line: &str) -> Option<Task> {
    let (id, rest) = line.strip_prefix('#')?.split_once(" [")?;
    let (status, rest) = rest.split_once("] ")?;
    let subject = rest.rsplit_once(" [blocked by #").map_or(rest, |(subject, _)| subject);
    Some(Task::new(id.into(), subject.into(), Status::from_word(status)?))
}
