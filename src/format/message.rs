//! The few fields by which a message's format is told, fetched once.

use crate::keyword::Keyword;
use crate::value::{Kind, Outline, Value};

/// Parts and calls of one message are read up to this many. No reminder goes on a longer one.
pub const MAX_PARTS: usize = 4_096;

/// One item of a message's content.
pub struct Part<'a> {
    /// Its `type`.
    pub kind: Keyword,
    /// The part itself.
    pub value: Value<'a>,
}

/// A message of any format.
pub struct Message<'a> {
    /// The message itself.
    pub value: Value<'a>,
    /// Its `role`.
    pub role: Keyword,
    /// Its `type`.
    pub kind: Keyword,
    /// Its `content`.
    pub content: Value<'a>,
    /// The items of `content`, if that is a list.
    pub parts: Vec<Part<'a>>,
    has_hint: bool,
}

impl<'a> Message<'a> {
    /// Looks at an item of `messages`, which may be anything.
    #[inline(never)] // Or each rare caller would hold a copy of `reusing`.
    pub fn new(messages: Value<'a>, index: usize) -> Self {
        Self::reusing(Vec::new(), messages, index)
    }

    /// As [`new`](Self::new), with the `parts` of a message that is done with.
    #[inline(always)] // It runs for every message, and Node 20 does not inline within wasm.
    pub fn reusing(mut parts: Vec<Part<'a>>, messages: Value<'a>, index: usize) -> Self {
        let Outline { value, role, kind, has_hint, content, parts: count, first_part } =
            messages.outline(index);
        parts.clear();
        if count > 0 {
            parts.push(Part { kind: first_part.0, value: first_part.1 });
        }
        for index in 1..count.min(MAX_PARTS) {
            let value = content.at(index);
            parts.push(Part { kind: value.keyword("type"), value });
        }
        Self { value, role, kind, content, parts, has_hint }
    }

    /// Whether it is one of our hints, which a chat UI has kept in its history.
    pub fn is_hint(&self) -> bool {
        self.has_hint
            && self.role == Keyword::Assistant
            && self.value.get("hint").get("id").exists()
    }

    /// Whether one of its parts has such a type.
    pub fn has_part(&self, is_wanted: impl Fn(Keyword) -> bool) -> bool {
        self.parts.iter().any(|part| is_wanted(part.kind))
    }

    /// Whether its content is something that text can be added to.
    pub fn has_content(&self) -> bool {
        self.content.is(Kind::Text) || self.content.is(Kind::List)
    }
}
