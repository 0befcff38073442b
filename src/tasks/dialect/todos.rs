//! A whole `todos` array: Claude Code, LangChain, Gemini CLI, Qwen Code and opencode.
//! Cursor's tool of the same names takes a part of the list with `merge`.

use super::Dialect;
use crate::tasks::task::{read_id, read_ids, read_list, read_text};
use crate::tasks::{Change, MAX_TASKS, Revision, Status};
use crate::value::{Kind, Value};

const SUBJECT_KEYS: &[&str] = &["content", "description"];

pub static DIALECT: Dialect = Dialect {
    name: "todos",
    tools: &["TodoWrite", "write_todos", "todo_write", "todowrite", "todoread"],
    call,
    result: |_| None,
};

fn call(tool: &str, input: Value<'_>) -> Option<Change> {
    if tool == "todoread" {
        return Some(Change::Read);
    }
    let todos = input.get("todos");
    if input.get("merge").is(Kind::True) || input.word("merge") == "true" {
        return todos.with_parsed(revisions).map(Change::Merge);
    }
    let mut tasks = read_list(todos, SUBJECT_KEYS)?;
    if tool == "todo_write" {
        for (task, item) in tasks.iter_mut().zip(todos.items(usize::MAX)) {
            task.blocked_by = read_ids(item.get("blockedBy"));
        }
    }
    Some(Change::Replace(tasks))
}

fn revisions(todos: Value<'_>) -> Option<Vec<Revision>> {
    let revision = |item: Value<'_>| {
        let status = item.word("status");
        let revision = Revision {
            id: read_id(item.get("id")),
            subject: read_text(item.any(SUBJECT_KEYS)),
            status: Status::from_word(&status),
            deletes: status == "deleted",
        };
        (revision.id.is_some() || revision.subject.is_some()).then_some(revision)
    };
    (todos.is(Kind::List) && todos.len() <= MAX_TASKS)
        .then(|| todos.items(MAX_TASKS).map(revision).collect())?
}
