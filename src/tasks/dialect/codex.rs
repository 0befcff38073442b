//! Codex's `update_plan`.

use super::Dialect;
use crate::tasks::Change;
use crate::tasks::task::read_list;

pub static DIALECT: Dialect = Dialect {
    name: "codex",
    tools: &["update_plan"],
    call: |_, input| read_list(input.get("plan"), &["step"]).map(Change::Replace),
    result: |_| None,
};
