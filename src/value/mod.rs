//! A read-only view of the host's data, so that a history is looked at and never copied.

#[cfg(not(target_arch = "wasm32"))]
mod json;

use std::borrow::Cow;
use std::ops::Range;

use crate::digest::{self, Digest};
use crate::keyword::Keyword;

// Chosen at compile time: every field that a request reads goes through it.
#[cfg(not(target_arch = "wasm32"))]
type Backing<'a> = &'a serde_json::Value;
#[cfg(target_arch = "wasm32")]
type Backing<'a> = crate::wasm::host::Slot<'a>;

/// JSON text longer than this many UTF-16 units is not parsed.
pub const MAX_JSON_LENGTH: usize = 1_000_000;
/// Roles, types and tool names are shorter than this.
pub const MAX_WORD_LENGTH: usize = 256;

/// The shapes that the core tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Missing, null, or behind a getter that throws.
    Absent,
    /// A string.
    Text,
    /// An array.
    List,
    /// Any other object.
    Record,
    /// A number.
    Number,
    /// `true`.
    True,
    /// `false`.
    False,
    /// A function.
    Function,
    /// A symbol or a big integer.
    Other,
}

/// The fields that are read of every message.
pub struct Outline<'a> {
    /// The message.
    pub value: Value<'a>,
    /// Its `role`.
    pub role: Keyword,
    /// Its `type`.
    pub kind: Keyword,
    /// Whether it has a `hint`.
    pub has_hint: bool,
    /// Its `content`.
    pub content: Value<'a>,
    /// The number of items in that.
    pub parts: usize,
    /// The first of them, with its `type`.
    pub first_part: (Keyword, Value<'a>),
}

/// Where values live. Each method is that of [`Value`], which checks the kind first.
#[allow(missing_docs)]
pub trait Source<'a>: Copy {
    const ABSENT: Self;
    fn kind(self) -> Kind;
    fn field(self, key: &'static str) -> Self;
    fn item(self, index: usize) -> Self;
    fn length(self) -> usize;
    fn entries(self, limit: usize) -> Vec<(String, Self)>;
    fn number(self) -> f64;
    fn word(self, key: &'static str) -> Cow<'a, str>;
    fn keyword(self, key: &'static str) -> Keyword;
    fn word_digest(self, key: &'static str) -> Digest;
    fn head(self, length: usize) -> String;
    fn tail(self, length: usize) -> String;
    fn contains(self, needle: &'static str) -> bool;
    fn own_length(self) -> usize;
    fn digest(self, samples: usize) -> Digest;
    fn digest_of(self, key: &'static str) -> Digest;
    fn includes(self, text: &str) -> bool;
    fn outline(self, index: usize) -> Outline<'a>;
    fn skim(self, range: Range<usize>) -> Vec<u32>;
    fn with_parsed<T>(self, read: impl FnOnce(Value<'_>) -> T) -> T;
}

/// One of the host's values. Reading never fails: what is not there is absent.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub Backing<'a>);

impl<'a> From<Backing<'a>> for Value<'a> {
    fn from(backing: Backing<'a>) -> Self {
        Self(backing)
    }
}

impl<'a> Value<'a> {
    /// No value.
    pub const ABSENT: Self = Self(<Backing<'a>>::ABSENT);

    /// Its shape.
    pub fn kind(self) -> Kind {
        self.0.kind()
    }

    /// Whether it has this shape.
    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// Whether there is a value at all.
    pub fn exists(self) -> bool {
        !self.is(Kind::Absent)
    }

    /// A field of a record.
    pub fn get(self, key: &'static str) -> Self {
        if self.is(Kind::Record) { Self(self.0.field(key)) } else { Self::ABSENT }
    }

    /// The first of these fields that is there.
    pub fn any(self, keys: &[&'static str]) -> Self {
        keys.iter().map(|key| self.get(key)).find(|value| value.exists()).unwrap_or(Self::ABSENT)
    }

    /// An item of a list.
    pub fn at(self, index: usize) -> Self {
        if self.is(Kind::List) { Self(self.0.item(index)) } else { Self::ABSENT }
    }

    /// The items of a list, or the UTF-16 units of a text; otherwise 0.
    pub fn len(self) -> usize {
        if self.is(Kind::List) || self.is(Kind::Text) { self.0.length() } else { 0 }
    }

    /// Whether [`len`](Self::len) is 0.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The first `limit` items of a list. The limit is what makes a huge sparse array harmless.
    pub fn items(self, limit: usize) -> impl DoubleEndedIterator<Item = Self> {
        let count = if self.is(Kind::List) { self.len().min(limit) } else { 0 };
        (0..count).map(move |index| self.at(index))
    }

    /// The first `limit` fields of a record, with their names.
    pub fn entries(self, limit: usize) -> Vec<(String, Self)> {
        let entries = if self.is(Kind::Record) { self.0.entries(limit) } else { Vec::new() };
        entries.into_iter().map(|(key, backing)| (key, Self(backing))).collect()
    }

    /// The number, if it is one.
    pub fn number(self) -> Option<f64> {
        self.is(Kind::Number).then(|| self.0.number())
    }

    /// A short text field that recurs, such as a status, or `""`. Cheaper than any other text.
    pub fn word(self, key: &'static str) -> Cow<'a, str> {
        if self.is(Kind::Record) { self.0.word(key) } else { "".into() }
    }

    /// The keyword that such a field spells.
    pub fn keyword(self, key: &'static str) -> Keyword {
        if self.is(Kind::Record) { self.0.keyword(key) } else { Keyword::Empty }
    }

    /// The digest of all of such a field.
    pub fn word_digest(self, key: &'static str) -> Digest {
        if self.is(Kind::Record) { self.0.word_digest(key) } else { digest::whole("") }
    }

    /// The first `length` UTF-16 units of a text. Half a character at the cut is dropped.
    pub fn head(self, length: usize) -> Option<String> {
        self.is(Kind::Text).then(|| self.0.head(length))
    }

    /// The last `length` UTF-16 units of a text.
    pub fn tail(self, length: usize) -> Option<String> {
        self.is(Kind::Text).then(|| self.0.tail(length))
    }

    /// Whether it is a text that ends with this reminder block.
    pub fn ends_with_block(self, block: &str) -> bool {
        // Nearly every text ends in no block at all, which is known without a copy.
        self.is(Kind::Text)
            && self.own_length() < self.len()
            && self.0.tail(block.len()).ends_with(block)
    }

    /// Whether it is a text that holds `needle`.
    pub fn contains(self, needle: &'static str) -> bool {
        self.is(Kind::Text) && self.0.contains(needle)
    }

    /// The length of a text without the reminder blocks at its end.
    pub fn own_length(self) -> usize {
        if self.is(Kind::Text) { self.0.own_length() } else { 0 }
    }

    /// A digest of a text's own length and of up to `samples` units spread over it, or 0 if it
    /// has no words of its own.
    pub fn digest(self, samples: usize) -> Digest {
        if self.is(Kind::Text) { self.0.digest(samples) } else { 0 }
    }

    /// The digest of an id in a text field, or 0.
    pub fn digest_of(self, key: &'static str) -> Digest {
        if self.is(Kind::Record) { self.0.digest_of(key) } else { 0 }
    }

    /// Whether it is a list with this text in it.
    pub fn includes(self, text: &str) -> bool {
        self.is(Kind::List) && self.0.includes(text)
    }

    /// The outline of a message in a list, for the price of one field.
    pub fn outline(self, index: usize) -> Outline<'a> {
        self.0.outline(index)
    }

    /// The rows of a [`Skim`](crate::format::Skim) of the messages in a list.
    pub fn skim(self, range: Range<usize>) -> Vec<u32> {
        self.0.skim(range)
    }

    /// Reads it as data: JSON text is parsed first, and is absent if it is cut off or too long.
    pub fn with_parsed<T>(self, read: impl FnOnce(Value<'_>) -> T) -> T {
        match self.kind() {
            Kind::Text if self.own_length() > MAX_JSON_LENGTH => read(Value::ABSENT),
            Kind::Text => self.0.with_parsed(read),
            _ => read(self),
        }
    }
}
