//! A whole list as markdown: Roo Code, Copilot CLI, Goose, and Cline's parameter on every tool.

use super::Dialect;
use crate::tasks::{Change, checklist};
use crate::value::{Kind, MAX_JSON_LENGTH, Value};

const CLINE_PARAMETER: &str = "task_progress";
/// Every call's arguments are searched for Cline's parameter, quickest from a rare first letter.
const CLINE_CLUE: &str = "k_progress";

pub static DIALECT: Dialect = Dialect {
    name: "checklists",
    tools: &["update_todo_list", "update_todo", "todo_write"],
    call: |tool, input| read(input.get(if tool == "todo_write" { "content" } else { "todos" })),
    result: |_| None,
};

/// The list in the arguments of a tool that is not a task tool.
pub fn in_other_tool(input: Value<'_>) -> Option<Change> {
    let change = match input.kind() {
        Kind::Text if input.contains(CLINE_CLUE) => {
            input.with_parsed(|it| read(it.get(CLINE_PARAMETER)))
        }
        _ => Some(input.get(CLINE_PARAMETER)).filter(|list| list.exists()).and_then(read),
    };
    // The parameter is optional, so an empty one means no news, not an empty list.
    change.filter(|change| !matches!(change, Change::Replace(tasks) if tasks.is_empty()))
}

fn read(markdown: Value<'_>) -> Option<Change> {
    if markdown.len() > MAX_JSON_LENGTH {
        return None;
    }
    checklist::parse(&markdown.head(MAX_JSON_LENGTH)?).map(Change::Replace)
}
