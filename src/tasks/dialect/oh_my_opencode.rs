//! oh-my-opencode's task tools.

use super::Dialect;
use crate::tasks::Change;

pub static DIALECT: Dialect = Dialect {
    name: "oh-my-opencode",
    tools: &["task_create", "task_update", "task_list", "task_get"],
    call: |tool, input| match tool {
        "task_create" => Change::create(input, "subject"),
        "task_update" => Change::update(input, input.get("id"), "subject"),
        _ => Some(Change::Read),
    },
    result: |answer| answer.created_in(answer.data.get("task").get("id")),
};
