//! The ways to add a block to a message. The host applies them to a copy.

use crate::value::{Kind, Value};

/// JSON in which the string `"$"` stands for the block.
pub type Template = &'static str;

/// The text part of most formats.
pub const TEXT_PART: Template = r#"{"type":"text","text":"$"}"#;
/// The text part of formats whose parts have no type.
pub const BARE_TEXT_PART: Template = r#"{"text":"$"}"#;
/// A user message with string content.
pub const PLAIN_USER_MESSAGE: Template = r#"{"role":"user","content":"$"}"#;

/// A change to one value inside a message. It is left out where the value already ends with the
/// block, as when our output is fed back in.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Adds a blank line and the block to a string.
    Append(Value<'a>),
    /// Adds a part to a list.
    Push(Value<'a>, Template),
    /// Sets fields of a record.
    Set {
        /// The record.
        record: Value<'a>,
        /// The fields.
        fields: Template,
        /// If not absent, this goes before the block, as JSON text and a blank line.
        json_before: Value<'a>,
    },
}

impl<'a> Edit<'a> {
    /// Adds to content that is a string or a list of parts. A string stays a string.
    pub(super) fn extend(content: Value<'a>, part: Template) -> Self {
        if content.is(Kind::List) { Self::Push(content, part) } else { Self::Append(content) }
    }

    /// As [`extend`](Self::extend), for a record whose `content` may be left out.
    pub(super) fn extend_content(record: Value<'a>, content: Value<'a>) -> Self {
        match content.kind() {
            Kind::Text | Kind::List => Self::extend(content, TEXT_PART),
            _ => Self::Set { record, fields: r#"{"content":"$"}"#, json_before: content },
        }
    }
}
