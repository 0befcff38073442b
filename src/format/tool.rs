//! The tool calls and results in a message.

use std::borrow::Cow;

use super::Reader;
use crate::digest::Digest;
use crate::tasks::{CallId, ToolOutput};
use crate::value::Value;

/// A tool call in a reply.
pub struct Call<'a> {
    /// What its result refers to.
    pub id: CallId,
    /// A digest of the tool's name.
    pub tool: Digest,
    /// The arguments, as a record or as JSON text.
    pub input: Value<'a>,
    holder: Value<'a>,
    name_key: &'static str,
}

impl<'a> Call<'a> {
    /// A call whose name is under `name_key` in `holder`.
    pub(super) fn new(
        id: CallId,
        holder: Value<'a>,
        name_key: &'static str,
        input: Value<'a>,
    ) -> Self {
        Self { id, tool: holder.word_digest(name_key), input, holder, name_key }
    }

    /// The tool's name.
    pub fn name(&self) -> Cow<'a, str> {
        self.holder.word(self.name_key)
    }

    /// A digest of its name, and of a little of its input where no id tells it from the next.
    pub fn digest(&self) -> Digest {
        if let CallId::Given(_) = self.id {
            return self.tool;
        }
        let fields = self.input.entries(8).into_iter().map(|(_, value)| value);
        // A sum, because stores reorder keys.
        let of_value =
            |value: Value<'_>| value.digest(32) ^ value.number().map_or(0, |it| it as u32);
        fields.chain([self.input]).map(of_value).fold(self.tool, u32::wrapping_add)
    }
}

/// A tool result. Only those of task tools are ever opened.
#[derive(Clone, Copy)]
pub struct ToolResult<'a> {
    /// The call that it answers.
    pub id: CallId,
    holder: Holder<'a>,
}

#[derive(Clone, Copy)]
enum Holder<'a> {
    Found(Value<'a>, fn(Value<'a>) -> ToolOutput<'a>),
    Skimmed { messages: Value<'a>, position: u32, nth: u16 },
}

impl<'a> ToolResult<'a> {
    /// A result that `open` can get out of `holder`.
    pub(super) fn new(
        id: CallId,
        holder: Value<'a>,
        open: fn(Value<'a>) -> ToolOutput<'a>,
    ) -> Self {
        Self { id, holder: Holder::Found(holder, open) }
    }

    /// The `nth` result of a message that was only skimmed.
    pub fn skimmed(id: Digest, messages: Value<'a>, position: usize, nth: usize) -> Self {
        let holder = Holder::Skimmed { messages, position: position as u32, nth: nth as u16 };
        Self { id: CallId::Given(id), holder }
    }

    /// What the tool gave back.
    pub fn output(&self) -> ToolOutput<'a> {
        match self.holder {
            Holder::Found(holder, open) => open(holder),
            Holder::Skimmed { messages, position, nth } => {
                let mut reader = Reader::default();
                let result = reader.read(messages, position as usize).results.get(usize::from(nth));
                result.map_or(ToolOutput::new(Value::ABSENT, false), Self::output)
            }
        }
    }
}
