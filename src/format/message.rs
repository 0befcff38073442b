//! The few fields by which a message's format is told, fetched once.

use super::place::{Key, MAX_PARTS, Spot};
use crate::value::{Value, Word};

/// One item of a message's content.
pub struct Part<'a> {
    /// Its `type`.
    pub kind: Word,
    /// The part itself.
    pub value: Value<'a>,
}

impl Part<'_> {
    /// Whether the part may hold words for the reader.
    pub fn is_text(&self) -> bool {
        matches!(&*self.kind, "text" | "input_text" | "output_text" | "")
    }
}

/// A message of any format.
pub struct Message<'a> {
    /// The message itself.
    pub value: Value<'a>,
    /// Its `role`.
    pub role: Word,
    /// Its `type`.
    pub kind: Word,
    /// Its `content`.
    pub content: Value<'a>,
    /// The items of `content`, if that is a list.
    pub parts: Vec<Part<'a>>,
}

impl<'a> Message<'a> {
    /// Looks at an item of a history, which may be anything.
    pub fn new(value: Value<'a>) -> Self {
        let content = value.get("content");
        let parts = content.items(MAX_PARTS).map(|value| Part { kind: value.word("type"), value });
        Self {
            value,
            role: value.word("role"),
            kind: value.word("type"),
            content,
            parts: parts.collect(),
        }
    }

    /// Whether the message is one of our hints, which a chat UI has kept in its history.
    pub fn is_hint(&self) -> bool {
        self.role == "assistant" && self.value.get("hint").get("id").exists()
    }

    /// Whether the message holds the host's instructions.
    pub fn is_system(&self) -> bool {
        matches!(&*self.role, "system" | "developer") || self.kind == "system"
    }

    /// Whether one of its parts has one of these types.
    pub fn has_part(&self, kinds: &[&str]) -> bool {
        self.parts.iter().any(|part| kinds.contains(&&*part.kind))
    }

    /// Its parts of this type.
    pub fn parts_of(&self, kind: &'static str) -> impl Iterator<Item = Value<'a>> {
        self.parts.iter().filter(move |part| part.kind == kind).map(|part| part.value)
    }

    /// The message as a `Spot`, from which a path into it is built.
    pub(super) fn spot(&self) -> Spot<'a> {
        Spot { value: self.value, path: Vec::new() }
    }

    /// The content as a `Spot`, from which a path into it is built.
    pub(super) fn content_spot(&self) -> Spot<'a> {
        Spot { value: self.content, path: vec![Key::Field("content")] }
    }
}
