//! The `todo` extension among pi's examples. Its `list` and `clear` are read as rpiv-todo's.

use super::Dialect;
use crate::tasks::task::{read_id, read_list};
use crate::tasks::{CallEffect, Change};

pub static DIALECT: Dialect = Dialect {
    name: "pi-example",
    tools: &["todo"],
    call: |_, input| match &*input.word("action") {
        "add" => Change::create(input, "text"),
        "toggle" => read_id(input.get("id")).map(Change::Toggle),
        _ => None,
    },
    result: |answer| {
        let listed = read_list(answer.data.get("todos"), &["text"]).map(CallEffect::Listed);
        listed.or_else(|| answer.created_after("Added todo #"))
    },
};
