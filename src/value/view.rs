//! One value of the host's, and the few questions that its source has to answer about it.

use std::borrow::Cow;
use std::ops::Range;

use crate::fingerprint::Fingerprint;
use crate::tag::{CLOSE, OPEN};

/// JSON text longer than this many UTF-16 units is not parsed.
pub const MAX_JSON_LENGTH: usize = 1_000_000;
/// Roles, types and tool names are shorter than this.
pub const MAX_WORD_LENGTH: usize = 256;

/// A short text that recurs, such as a role, a type or a tool's name.
pub type Word = Cow<'static, str>;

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

/// Where values live: in JavaScript, or in a JSON document when the core runs natively.
///
/// A method is only called for a value of the right kind. Text is measured in UTF-16 units.
pub trait Source {
    /// A field of a record.
    fn field(&self, handle: u32, key: &'static str) -> Value<'_>;
    /// The first `limit` fields of a record.
    fn entries(&self, handle: u32, limit: usize) -> Vec<(String, Value<'_>)>;
    /// An item of a list.
    fn item(&self, handle: u32, index: usize) -> Value<'_>;
    /// The length of a list or a text.
    fn length(&self, handle: u32) -> usize;
    /// The value of a number.
    fn number(&self, handle: u32) -> f64;
    /// A copy of part of a text. Half a character at its end is left out.
    fn slice(&self, handle: u32, range: Range<usize>) -> String;
    /// A field of a record that is likely to be a word, or `""` if it is none.
    fn word(&self, handle: u32, key: &'static str) -> Word {
        let field = self.field(handle, key);
        field
            .head(MAX_WORD_LENGTH)
            .filter(|_| field.len() <= MAX_WORD_LENGTH)
            .unwrap_or_default()
            .into()
    }
    /// Whether a text holds `needle`.
    fn contains(&self, handle: u32, needle: &'static str) -> bool;
    /// Whether the text before `end` ends with `needle`.
    fn ends_with(&self, handle: u32, needle: &'static str, end: usize) -> bool;
    /// Where the last `needle` that starts at or before `latest` does.
    fn find_last(&self, handle: u32, needle: &'static str, latest: usize) -> Option<usize>;
    /// Calls `read` with the text before `end` parsed as JSON, or with an absent value.
    fn parse(&self, handle: u32, end: usize, read: &mut dyn FnMut(Value<'_>));
}

/// One of the host's values. Reading never fails: what is not there is absent.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    source: Option<&'a dyn Source>,
    handle: u32,
    kind: Kind,
}

impl<'a> Value<'a> {
    /// No value.
    pub const ABSENT: Self = Self { source: None, handle: 0, kind: Kind::Absent };

    /// The value that `source` knows by `handle`.
    pub fn new(source: &'a dyn Source, handle: u32, kind: Kind) -> Self {
        Self { source: Some(source), handle, kind }
    }

    fn source_of(self, kind: Kind) -> Option<&'a dyn Source> {
        self.source.filter(|_| self.kind == kind)
    }

    /// Its shape.
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// Whether it has this shape.
    pub fn is(self, kind: Kind) -> bool {
        self.kind == kind
    }

    /// Whether there is a value at all.
    pub fn exists(self) -> bool {
        !self.is(Kind::Absent)
    }

    /// A field of a record.
    pub fn get(self, key: &'static str) -> Self {
        self.source_of(Kind::Record).map_or(Self::ABSENT, |it| it.field(self.handle, key))
    }

    /// The first of these fields that is there.
    pub fn any(self, keys: &[&'static str]) -> Self {
        keys.iter().map(|key| self.get(key)).find(|value| value.exists()).unwrap_or(Self::ABSENT)
    }

    /// The first `limit` fields of a record, with their names.
    pub fn entries(self, limit: usize) -> Vec<(String, Self)> {
        self.source_of(Kind::Record).map_or(Vec::new(), |it| it.entries(self.handle, limit))
    }

    /// An item of a list.
    pub fn at(self, index: usize) -> Self {
        self.source_of(Kind::List).map_or(Self::ABSENT, |it| it.item(self.handle, index))
    }

    /// The first `limit` items of a list. The limit is what makes a huge sparse array harmless.
    pub fn items(self, limit: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        let count = if self.is(Kind::List) { self.len().min(limit) } else { 0 };
        (0..count).map(move |index| self.at(index))
    }

    /// The items of a list, or the UTF-16 units of a text; otherwise 0.
    pub fn len(self) -> usize {
        let source = self.source_of(Kind::List).or(self.source_of(Kind::Text));
        source.map_or(0, |it| it.length(self.handle))
    }

    /// Whether [`len`](Self::len) is 0.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The number, if it is one.
    pub fn number(self) -> Option<f64> {
        self.source_of(Kind::Number).map(|it| it.number(self.handle))
    }

    /// A short text field, such as a role or a status, or `""`.
    pub fn word(self, key: &'static str) -> Word {
        self.source_of(Kind::Record).map_or(Word::default(), |it| it.word(self.handle, key))
    }

    fn slice(self, range: Range<usize>) -> Option<String> {
        self.source_of(Kind::Text).map(|it| it.slice(self.handle, range))
    }

    /// The first `length` UTF-16 units of a text.
    pub fn head(self, length: usize) -> Option<String> {
        self.slice(0..length)
    }

    /// The last `length` UTF-16 units of a text.
    pub fn tail(self, length: usize) -> Option<String> {
        let end = self.len();
        self.slice(end.saturating_sub(length)..end)
    }

    /// Whether it is a text that holds `needle`.
    pub fn contains(self, needle: &'static str) -> bool {
        self.source_of(Kind::Text).is_some_and(|it| it.contains(self.handle, needle))
    }

    /// The length of a text without the reminder blocks at its end, ours or the host's, and
    /// without the blank line before each.
    pub fn own_length(self) -> usize {
        let Some(text) = self.source_of(Kind::Text) else { return 0 };
        let mut end = self.len();
        while text.ends_with(self.handle, CLOSE, end)
            && let Some(start) = text.find_last(self.handle, OPEN, end - CLOSE.len())
        {
            end = if text.ends_with(self.handle, "\n\n", start) { start - 2 } else { start };
        }
        end
    }

    /// The first `length` UTF-16 units of a text, without the reminder blocks at its end.
    pub fn own_text(self, length: usize) -> String {
        self.head(length.min(self.own_length())).unwrap_or_default()
    }

    /// Whether it is a text that ends with this reminder block.
    pub fn ends_with_block(self, block: &str) -> bool {
        // Nearly every text ends in no block at all, which is known without a copy.
        self.source_of(Kind::Text).is_some_and(|it| it.ends_with(self.handle, CLOSE, self.len()))
            && self.tail(block.len()).is_some_and(|tail| tail.ends_with(block))
    }

    /// The fingerprint of a text's own words. Of a long one, only `reach` units at each end count.
    pub fn fingerprint(self, reach: usize) -> Fingerprint {
        let end = self.own_length();
        let pieces = [0..end.min(reach), end.saturating_sub(reach).max(reach)..end];
        let texts = pieces.into_iter().filter(|it| !it.is_empty()).filter_map(|it| self.slice(it));
        texts.fold(Fingerprint(end as u64), Fingerprint::and)
    }

    /// Reads it as data: JSON text is parsed first, and is absent if it is cut off or too long.
    pub fn with_parsed<T: Default>(self, mut read: impl FnMut(Value<'_>) -> T) -> T {
        let Some(text) = self.source_of(Kind::Text) else { return read(self) };
        let end = self.own_length();
        if end > MAX_JSON_LENGTH {
            return read(Value::ABSENT);
        }
        let mut result = T::default();
        text.parse(self.handle, end, &mut |parsed| result = read(parsed));
        result
    }
}
