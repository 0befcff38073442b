//! Mastra's task tools. Every result holds the whole list.

use super::Dialect;
use crate::tasks::task::{read_id, read_list};
use crate::tasks::{CallEffect, Change, Status, Target, Task};
use crate::value::Value;

pub static DIALECT: Dialect = Dialect {
    name: "mastra",
    tools: &[
        "task_write",
        "task_update",
        "task_complete",
        "task_check",
        "taskWriteTool",
        "taskUpdateTool",
        "taskCompleteTool",
        "taskCheckTool",
    ],
    call,
    result: |answer| read_list(answer.data.get("tasks"), &["content"]).map(CallEffect::Listed),
};

fn call(tool: &str, input: Value<'_>) -> Option<Change> {
    let id = input.get("id");
    match tool {
        "task_write" | "taskWriteTool" => input.get("tasks").with_parsed(write),
        "task_complete" | "taskCompleteTool" => {
            Some(Change::set_status(Target::Id(read_id(id)?), Status::Completed))
        }
        "task_check" | "taskCheckTool" => Some(Change::Read),
        // oh-my-opencode has a `task_update` too, with these ids and a subject.
        _ if id.head(2).as_deref() == Some("T-") || input.get("subject").exists() => None,
        _ => Change::update(input, id, "content").map(Change::exclusive),
    }
}

/// Missing ids are made the way Mastra makes them, for when the result has been pruned.
fn write(items: Value<'_>) -> Option<Change> {
    let mut tasks: Vec<Task> = Vec::new();
    let mut stems: Vec<String> = Vec::new();
    for (mut task, item) in read_list(items, &["content"])?.into_iter().zip(items.items(usize::MAX))
    {
        if !item.get("id").exists() {
            let stem = id_stem(&task.subject);
            task.id = match stems.iter().filter(|earlier| **earlier == stem).count() {
                0 => stem.clone(),
                repeats => format!("{stem}_{}", repeats + 1),
            };
            stems.push(stem);
        }
        tasks.push(task);
    }
    Some(Change::Replace(tasks))
}

fn id_stem(subject: &str) -> String {
    let words = subject.split(|char: char| !char.is_ascii_alphanumeric());
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    format!("task_{}", if slug.is_empty() { "item".into() } else { slug.to_ascii_lowercase() })
}
