//! rpiv-todo's `todo`.

use super::{Answer, Dialect};
use crate::tasks::task::{read_id, read_list};
use crate::tasks::{CallEffect, Change, Target};
use crate::value::Value;

pub static DIALECT: Dialect = Dialect { name: "rpiv", tools: &["todo"], call, result };

fn call(_: &str, input: Value<'_>) -> Option<Change> {
    match &*input.word("action") {
        "create" => Change::create(input, "subject"),
        "update" => Change::update(input, input.get("id"), "subject"),
        "delete" => Some(Change::Remove(Target::Id(read_id(input.get("id"))?))),
        "clear" => Some(Change::Remove(Target::All)),
        "list" | "get" => Some(Change::Read),
        _ => None,
    }
}

fn result(answer: &Answer<'_>) -> Option<CallEffect> {
    // `list` and `clear` look the same in pi's example, whose details hold `todos`.
    let listed = read_list(answer.data.any(&["tasks", "todos"]), &["subject", "text"]);
    answer.created_after("Created #").or(listed.map(CallEffect::Listed))
}
