//! A read-only view of the host's data, so that a history is looked at and never copied.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::digest::{self, Digest};
use crate::tag;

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

/// A value that stays in the host, for the length of one call.
#[derive(Clone, Copy, Debug)]
pub struct Handle {
    /// The host's own number for it.
    pub slot: u32,
    /// Its shape, known without asking again.
    pub kind: Kind,
}

/// Access to values that live outside the core. The methods mirror those of [`Value`].
#[allow(missing_docs)]
pub trait Host {
    fn get(&self, slot: u32, key: &'static str) -> Handle;
    fn at(&self, slot: u32, index: usize) -> Handle;
    fn len(&self, slot: u32) -> usize;
    fn keys(&self, slot: u32) -> Handle;
    fn values(&self, slot: u32) -> Handle;
    fn number(&self, slot: u32) -> f64;
    fn word(&self, slot: u32, key: &'static str) -> Cow<'static, str>;
    fn head(&self, slot: u32, length: usize) -> String;
    fn tail(&self, slot: u32, length: usize) -> String;
    fn contains(&self, slot: u32, needle: &'static str) -> bool;
    fn own_length(&self, slot: u32) -> usize;
    fn digest(&self, slot: u32, samples: usize) -> Digest;
    fn parse(&self, slot: u32) -> Handle;
}

/// One value of the host's, or of a JSON document. Reading never fails: what is not there is absent.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// Part of a JSON document.
    Json(&'a Json),
    /// A value in the host.
    Host(&'a dyn Host, Handle),
}

impl<'a> From<&'a Json> for Value<'a> {
    fn from(json: &'a Json) -> Self {
        Self::Json(json)
    }
}

impl<'a> Value<'a> {
    /// No value.
    pub const ABSENT: Self = Self::Json(&Json::Null);

    /// Its shape.
    pub fn kind(self) -> Kind {
        match self {
            Self::Host(_, handle) => handle.kind,
            Self::Json(Json::Null) => Kind::Absent,
            Self::Json(Json::String(_)) => Kind::Text,
            Self::Json(Json::Array(_)) => Kind::List,
            Self::Json(Json::Object(_)) => Kind::Record,
            Self::Json(Json::Number(_)) => Kind::Number,
            Self::Json(Json::Bool(true)) => Kind::True,
            Self::Json(Json::Bool(false)) => Kind::False,
        }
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
        match self {
            _ if !self.is(Kind::Record) => Self::ABSENT,
            Self::Json(json) => json.get(key).map_or(Self::ABSENT, Self::Json),
            Self::Host(host, handle) => Self::Host(host, host.get(handle.slot, key)),
        }
    }

    /// The first of these fields that is there.
    pub fn any(self, keys: &[&'static str]) -> Self {
        keys.iter().map(|key| self.get(key)).find(|value| value.exists()).unwrap_or(Self::ABSENT)
    }

    /// An item of a list.
    pub fn at(self, index: usize) -> Self {
        match self {
            _ if !self.is(Kind::List) => Self::ABSENT,
            Self::Json(json) => json.get(index).map_or(Self::ABSENT, Self::Json),
            Self::Host(host, handle) => Self::Host(host, host.at(handle.slot, index)),
        }
    }

    /// The items of a list, or the UTF-16 units of a text; otherwise 0.
    pub fn len(self) -> usize {
        match self {
            Self::Json(Json::Array(items)) => items.len(),
            Self::Json(Json::String(text)) => text.encode_utf16().count(),
            Self::Host(host, Handle { slot, kind: Kind::List | Kind::Text }) => host.len(slot),
            _ => 0,
        }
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

    /// The last item of a list.
    pub fn last(self) -> Self {
        self.len().checked_sub(1).map_or(Self::ABSENT, |index| self.at(index))
    }

    /// The first `limit` fields of a record, with their names.
    pub fn entries(self, limit: usize) -> Vec<(String, Self)> {
        match self {
            Self::Json(Json::Object(fields)) => {
                fields.iter().take(limit).map(|(key, json)| (key.clone(), json.into())).collect()
            }
            Self::Host(host, Handle { slot, kind: Kind::Record }) => {
                let keys = Self::Host(host, host.keys(slot)).items(limit);
                let values = Self::Host(host, host.values(slot)).items(limit);
                keys.map(|key| key.head(MAX_WORD_LENGTH).unwrap_or_default()).zip(values).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The number, if it is one.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Json(json) => json.as_f64(),
            Self::Host(host, Handle { slot, kind: Kind::Number }) => Some(host.number(slot)),
            Self::Host(..) => None,
        }
    }

    /// A short text field that recurs, such as a role, or `""`. Cheaper than any other text.
    pub fn word(self, key: &'static str) -> Cow<'a, str> {
        match self {
            Self::Json(json) => {
                let word = json.get(key).and_then(Json::as_str);
                word.filter(|word| word.len() <= MAX_WORD_LENGTH).unwrap_or_default().into()
            }
            Self::Host(host, Handle { slot, kind: Kind::Record }) => host.word(slot, key),
            Self::Host(..) => "".into(),
        }
    }

    /// The first `length` UTF-16 units of a text. Half a character at the cut is dropped.
    pub fn head(self, length: usize) -> Option<String> {
        match self {
            Self::Json(Json::String(text)) => Some(fitting(text.chars(), length).collect()),
            Self::Host(host, Handle { slot, kind: Kind::Text }) => Some(host.head(slot, length)),
            _ => None,
        }
    }

    /// The last `length` UTF-16 units of a text.
    pub fn tail(self, length: usize) -> Option<String> {
        match self {
            Self::Json(Json::String(text)) => {
                let backwards: Vec<char> = fitting(text.chars().rev(), length).collect();
                Some(backwards.iter().rev().collect())
            }
            Self::Host(host, Handle { slot, kind: Kind::Text }) => Some(host.tail(slot, length)),
            _ => None,
        }
    }

    /// Whether it is a text that ends with this reminder block.
    pub fn ends_with_block(self, block: &str) -> bool {
        match self {
            Self::Json(Json::String(text)) => text.ends_with(block),
            Self::Host(host, Handle { slot, kind: Kind::Text }) => {
                // Nearly every text ends in no block at all, which is known without a copy.
                host.own_length(slot) < host.len(slot)
                    && host.tail(slot, block.len()).ends_with(block)
            }
            _ => false,
        }
    }

    /// Whether it is a text that holds `needle`.
    pub fn contains(self, needle: &'static str) -> bool {
        match self {
            Self::Json(Json::String(text)) => text.contains(needle),
            Self::Host(host, Handle { slot, kind: Kind::Text }) => host.contains(slot, needle),
            _ => false,
        }
    }

    /// The length of a text without the reminder blocks at its end.
    pub fn own_length(self) -> usize {
        match self {
            Self::Json(Json::String(text)) => tag::without_blocks(text).encode_utf16().count(),
            Self::Host(host, Handle { slot, kind: Kind::Text }) => host.own_length(slot),
            _ => 0,
        }
    }

    /// A digest of a text's own length and of up to `samples` units spread over it, or 0 if it
    /// has no words of its own.
    pub fn digest(self, samples: usize) -> Digest {
        match self {
            Self::Json(Json::String(text)) => digest::sampled(tag::without_blocks(text), samples),
            Self::Host(host, Handle { slot, kind: Kind::Text }) => host.digest(slot, samples),
            _ => 0,
        }
    }

    /// Reads it as data: JSON text is parsed first, and is absent if it is cut off or too long.
    pub fn with_parsed<T>(self, read: impl FnOnce(Value<'_>) -> T) -> T {
        match self {
            _ if !self.is(Kind::Text) => read(self),
            _ if self.own_length() > MAX_JSON_LENGTH => read(Value::ABSENT),
            Self::Json(json) => {
                let text = tag::without_blocks(json.as_str().unwrap_or_default());
                read(Value::Json(&serde_json::from_str(text).unwrap_or_default()))
            }
            Self::Host(host, handle) => read(Value::Host(host, host.parse(handle.slot))),
        }
    }
}

fn fitting(chars: impl Iterator<Item = char>, mut room: usize) -> impl Iterator<Item = char> {
    chars.map_while(move |char| {
        room = room.checked_sub(char.len_utf16())?;
        Some(char)
    })
}
