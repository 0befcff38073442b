//! VS Code's `manage_todo_list`.

use super::Dialect;
use crate::tasks::Change;
use crate::tasks::task::read_list;

pub static DIALECT: Dialect = Dialect {
    name: "vscode",
    tools: &["manage_todo_list"],
    call: |_, input| match &*input.word("operation") {
        "read" => Some(Change::Read),
        _ => read_list(input.get("todoList"), &["title"]).map(Change::Replace),
    },
    result: |_| None,
};
