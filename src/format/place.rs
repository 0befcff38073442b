//! The places in a message that can take a block.
//!
//! Only shapes that are known to be safe are written into. A format marks any other result with
//! `blocks_text`, and the reminder waits for the next message that can take it.

use serde::Serialize;

use crate::value::{Kind, Value};

/// Parts and calls of one message are read up to this many. No reminder goes on a longer one.
pub const MAX_PARTS: usize = 4_096;

/// JSON in which the string `"$"` stands for the block.
pub type Template = &'static str;

/// The text part of most formats.
pub const TEXT_PART: Template = r#"{"type":"text","text":"$"}"#;
/// The text part of formats whose parts have no type.
pub const BARE_TEXT_PART: Template = r#"{"text":"$"}"#;
/// The text part of OpenAI Responses.
pub const INPUT_TEXT: Template = r#"{"type":"input_text","text":"$"}"#;
/// A user message with string content.
pub const PLAIN_USER_MESSAGE: Template = r#"{"role":"user","content":"$"}"#;

/// One step of the path from a message to a value inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Key {
    /// Into a record.
    Field(&'static str),
    /// Into a list.
    Index(usize),
}

/// A value inside a message, with the path to it.
#[derive(Clone)]
pub struct Spot<'a> {
    pub value: Value<'a>,
    pub path: Vec<Key>,
}

impl<'a> Spot<'a> {
    pub fn get(&self, key: &'static str) -> Self {
        self.inner(Key::Field(key), self.value.get(key))
    }

    pub fn at(&self, index: usize) -> Self {
        self.inner(Key::Index(index), self.value.at(index))
    }

    fn inner(&self, key: Key, value: Value<'a>) -> Self {
        Self { value, path: [&self.path, [key].as_slice()].concat() }
    }
}

/// Where a block goes.
pub enum Place<'a> {
    /// At the end of a string, after a blank line.
    Text(Spot<'a>),
    /// In a new last part of a list.
    Parts(Spot<'a>, Template),
    /// In a string that replaces a value, after that value as JSON text. The record that holds it
    /// gets the `type` given here, if any.
    Json(Spot<'a>, Option<&'static str>),
    /// In a new user message after this one.
    NewMessage,
}

impl<'a> Place<'a> {
    /// The end of content that is a string or a list of parts. A string stays a string.
    pub(super) fn end_of(content: Spot<'a>, part: Template) -> Self {
        if content.value.is(Kind::List) { Self::Parts(content, part) } else { Self::Text(content) }
    }

    /// The end of what a tool gave back, which may be left out.
    pub(super) fn end_of_result(content: Spot<'a>) -> Self {
        match content.value.kind() {
            Kind::Text | Kind::List => Self::end_of(content, TEXT_PART),
            _ => Self::Json(content, None),
        }
    }
}

/// Whether content is a string, or a list of nothing but texts, pictures and files.
pub(super) fn is_open_to_text(content: Value<'_>) -> bool {
    let is_plain = |part: Value<'_>| {
        let kind = part.word("type");
        // As in `input_image`, `image_url` and `file-data`.
        let medium = kind.trim_start_matches("input_").split(['_', '-']).next();
        matches!(
            medium,
            Some("text" | "image" | "audio" | "video" | "media" | "file" | "document" | "json")
        )
    };
    content.is(Kind::Text) || (content.is(Kind::List) && content.items(MAX_PARTS).all(is_plain))
}

/// Whether a call was made by a program that the provider runs, which then parses the result.
pub(super) fn is_from_program(call: Value<'_>) -> bool {
    !matches!(&*call.get("caller").word("type"), "" | "direct")
}
