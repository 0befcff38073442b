//! yoi's `TaskUpdate`. Its other calls have the shape of Claude Code's and are read there.

use super::Dialect;
use crate::tasks::Change;

pub static DIALECT: Dialect = Dialect {
    name: "yoi",
    tools: &["TaskUpdate"],
    call: |_, input| Change::update(input, input.get("taskid"), "subject"),
    result: |_| None,
};
