//! The raw output of a tool, in the few shapes that hosts give it.

use crate::value::{Kind, Value};

/// What a tool gave back.
#[derive(Clone, Copy)]
pub struct ToolOutput<'a> {
    /// What the model sees: a text, a list of parts or a record.
    pub content: Value<'a>,
    /// The result in structured form, where the host keeps that beside it.
    pub details: Value<'a>,
    /// Whether the host marked it as a failure.
    pub is_error: bool,
}

impl<'a> ToolOutput<'a> {
    /// An output with no details beside it.
    pub fn new(content: Value<'a>, is_error: bool) -> Self {
        Self { content, details: Value::ABSENT, is_error }
    }

    /// Reads its structured form: the details, the record, or the text as JSON.
    ///
    /// `head` is the start of that text, which saves parsing what is plainly no JSON.
    pub fn with_data<T: Default>(&self, head: &str, mut read: impl FnMut(Value<'_>) -> T) -> T {
        let text = self.text();
        let structured =
            [self.details, self.content.get("details"), self.content.at(0).get("json")];
        match structured.into_iter().find(|value| value.is(Kind::Record)) {
            Some(record) => read(record),
            None if self.content.is(Kind::Record) && !text.exists() => read(self.content),
            None if head.starts_with('{') => text.with_parsed(read),
            None => read(Value::ABSENT),
        }
    }

    /// Its text, or its first if it has several.
    pub fn text(&self) -> Value<'a> {
        let parts = self.content.get("content");
        let holder = match self.content.kind() {
            Kind::Text => return self.content,
            Kind::List => self.content.at(0),
            _ if parts.is(Kind::List) => parts.at(0),
            _ => self.content,
        };
        holder.get("text")
    }
}
