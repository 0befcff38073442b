//! The built-in task tools. Their results use Claude Code's wording, so a history replays them.

use serde::Deserialize;

use super::listing::{self, one_line};
use super::task::read_id;
use super::{CallEffect, Change, MAX_TASKS, Status, Target, Task, TaskList};
use crate::value::Value;

/// One of the four tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Tool {
    /// Adds a task.
    #[serde(rename = "TaskCreate")]
    Create,
    /// Changes or deletes a task.
    #[serde(rename = "TaskUpdate")]
    Update,
    /// Shows all tasks.
    #[serde(rename = "TaskList")]
    List,
    /// Shows one task with its description.
    #[serde(rename = "TaskGet")]
    Get,
}

type Reply = Result<(CallEffect, String), String>;

/// What a call does to `list`, and the text for the model. A mistake in the call gives a text
/// and no error, because only the model can correct it.
pub fn run(tool: Tool, input: Value<'_>, change: &Change, list: &TaskList) -> (CallEffect, String) {
    let reply = match tool {
        Tool::Create => create(change, list),
        Tool::Update => update(input, change, list),
        Tool::List => Ok((CallEffect::Done, rows(list))),
        Tool::Get => find(read_id(input.any(&["taskId", "id", "task_id"])).as_deref(), list)
            .map(|task| (CallEffect::Done, details(task, list))),
    };
    reply.unwrap_or_else(|problem| (CallEffect::Failed, format!("Error: {problem}")))
}

/// The lines that follow a result when the host asks for the open tasks in each.
pub fn open_tasks(list: &TaskList) -> String {
    match list.open().next() {
        None => "\n\nNo task is open.".into(),
        Some(_) => format!("\n\nOpen tasks:\n{}", listing::open_tasks(list).trim_end()),
    }
}

fn create(change: &Change, list: &TaskList) -> Reply {
    let Some(task) = (if let Change::Add(tasks) = change { tasks.first() } else { None }) else {
        return Err("subject must be a string that is not empty".into());
    };
    if list.all().len() >= MAX_TASKS {
        return Err(format!("the list is at its limit of {MAX_TASKS} tasks"));
    }
    let id = list.next_id();
    let text = format!("Task #{id} created successfully: {}", one_line(&task.subject, usize::MAX));
    Ok((CallEffect::Created(id), text))
}

fn update(input: Value<'_>, change: &Change, list: &TaskList) -> Reply {
    let id = match change {
        Change::Update(Target::Id(id), _) | Change::Remove(Target::Id(id)) => Some(id.as_str()),
        _ => None,
    };
    let task = find(id, list)?;
    let status = input.word("status");
    if input.get("status").exists() && status != "deleted" && !Status::is_schema_word(&status) {
        return Err("status must be pending, in_progress, blocked, completed or deleted".into());
    }
    Ok((CallEffect::Done, format!("Updated task #{} {status}", task.id).trim_end().into()))
}

fn find<'a>(id: Option<&str>, list: &'a TaskList) -> Result<&'a Task, String> {
    let id = id.ok_or("taskId must be the id of a task")?;
    list.find(id).ok_or_else(|| format!("Task #{} not found", one_line(id, 64)))
}

/// The text for one task starts with a word, so that it is never read back as a list of one.
fn details(task: &Task, list: &TaskList) -> String {
    format!("Task {}\n{}", row(task, list), task.description).trim_end().into()
}

fn rows(list: &TaskList) -> String {
    let rows: Vec<String> = list.all().iter().map(|task| row(task, list)).collect();
    if rows.is_empty() { "No tasks found".into() } else { rows.join("\n") }
}

fn row(task: &Task, list: &TaskList) -> String {
    // Reading the row back must give the same subject, so only line breaks are changed.
    let subject = task.subject.replace(['\n', '\r'], " ");
    let row = format!("#{} [{}] {subject}", task.id, task.status.name());
    let blockers: Vec<String> = list.blockers(task).map(|it| format!("#{}", it.id)).collect();
    if blockers.is_empty() { row } else { format!("{row} [blocked by {}]", blockers.join(", ")) }
}
