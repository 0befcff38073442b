//! The few fields by which a message's format is told, fetched once.

use std::borrow::Cow;

use crate::value::{Kind, Value};

/// Parts and calls of one message are read up to this many. No reminder goes on a longer one.
pub const MAX_PARTS: usize = 4_096;

/// One item of a message's content.
pub struct Part<'a> {
    /// Its `type`, or `""`.
    pub kind: Cow<'a, str>,
    /// The part itself.
    pub value: Value<'a>,
}

/// A message of any format.
pub struct Message<'a> {
    /// The message itself.
    pub value: Value<'a>,
    /// Its `role`, or `""`.
    pub role: Cow<'a, str>,
    /// Its `type`, or `""`.
    pub kind: Cow<'a, str>,
    /// Its `content`.
    pub content: Value<'a>,
    /// The items of `content`, if that is a list.
    pub parts: Vec<Part<'a>>,
}

impl<'a> Message<'a> {
    /// Looks at `value`, which may be anything.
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

    /// Whether it is one of our hints, which a chat UI has kept in its history.
    pub fn is_hint(&self) -> bool {
        self.role == "assistant" && self.value.get("hint").get("id").exists()
    }

    /// Whether one of its parts has one of these types.
    pub fn has_part(&self, kinds: &[&str]) -> bool {
        self.parts.iter().any(|part| kinds.contains(&&*part.kind))
    }

    /// Whether its content is something that text can be added to.
    pub fn has_content(&self) -> bool {
        self.content.is(Kind::Text) || self.content.is(Kind::List)
    }
}
