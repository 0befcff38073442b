//! A whole `todos` array: Claude Code, LangChain, Gemini CLI, Qwen Code and opencode.

use super::Dialect;
use crate::tasks::Change;
use crate::tasks::task::{read_ids, read_list};
use crate::value::Value;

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
    let mut tasks = read_list(todos, &["content", "description"])?;
    if tool == "todo_write" {
        for (task, item) in tasks.iter_mut().zip(todos.items(usize::MAX)) {
            task.blocked_by = read_ids(item.get("blockedBy"));
        }
    }
    Some(Change::Replace(tasks))
}
