//! What the file of a dialect has to say.

use crate::tasks::task::read_id;
use crate::tasks::{CallEffect, Change, ToolOutput};
use crate::value::Value;

/// One family of task tools.
pub struct Dialect {
    /// Snapshots hold this name.
    pub name: &'static str,
    pub tools: &'static [&'static str],
    /// What a call of one of `tools` asks for, or `None` if its shape is not this dialect's.
    pub call: fn(tool: &str, input: Value<'_>) -> Option<Change>,
    /// What a result that is no obvious failure says, beyond that the call ran.
    pub result: fn(&Answer<'_>) -> Option<CallEffect>,
}

/// A result, as a dialect gets it.
pub struct Answer<'a> {
    pub change: &'a Change,
    /// The start of the text.
    pub head: &'a str,
    pub data: Value<'a>,
    pub output: &'a ToolOutput<'a>,
}

impl Answer<'_> {
    /// The new id in a text such as `Created task 7: …`.
    pub fn created_after(&self, prefix: &str) -> Option<CallEffect> {
        let id = self.head.strip_prefix(prefix)?.split([' ', ':', '\n', '\r', '.']).next()?;
        (self.creates() && !id.is_empty()).then(|| CallEffect::Created(id.into()))
    }

    /// The new id in the structured form.
    pub fn created_in(&self, id: Value<'_>) -> Option<CallEffect> {
        read_id(id).filter(|_| self.creates()).map(CallEffect::Created)
    }

    fn creates(&self) -> bool {
        matches!(self.change, Change::Add(_))
    }
}
