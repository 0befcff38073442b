//! JSON documents as the host's values, which is how the core runs outside wasm.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value as Json;

use super::{Kind, MAX_WORD_LENGTH, Outline, Source, Value};
use crate::digest::{self, Digest};
use crate::keyword::Keyword;
use crate::tag;

impl<'a> Source<'a> for &'a Json {
    const ABSENT: Self = &Json::Null;

    fn kind(self) -> Kind {
        match self {
            Json::Null => Kind::Absent,
            Json::String(_) => Kind::Text,
            Json::Array(_) => Kind::List,
            Json::Object(_) => Kind::Record,
            Json::Number(_) => Kind::Number,
            Json::Bool(true) => Kind::True,
            Json::Bool(false) => Kind::False,
        }
    }

    fn field(self, key: &'static str) -> Self {
        self.get(key).unwrap_or(Self::ABSENT)
    }

    fn item(self, index: usize) -> Self {
        self.get(index).unwrap_or(Self::ABSENT)
    }

    fn length(self) -> usize {
        self.as_array().map_or_else(|| text(self).encode_utf16().count(), Vec::len)
    }

    fn entries(self, limit: usize) -> Vec<(String, Self)> {
        let fields = self.as_object().into_iter().flatten().take(limit);
        fields.map(|(key, json)| (key.clone(), json)).collect()
    }

    fn number(self) -> f64 {
        self.as_f64().unwrap_or_default()
    }

    fn word(self, key: &'static str) -> Cow<'a, str> {
        let word = text(self.field(key));
        if word.len() <= MAX_WORD_LENGTH { word } else { "" }.into()
    }

    fn keyword(self, key: &'static str) -> Keyword {
        Keyword::of(&self.word(key))
    }

    fn word_digest(self, key: &'static str) -> Digest {
        digest::whole(&self.word(key))
    }

    fn head(self, length: usize) -> String {
        fitting(text(self).chars(), length).collect()
    }

    fn tail(self, length: usize) -> String {
        let backwards: Vec<char> = fitting(text(self).chars().rev(), length).collect();
        backwards.iter().rev().collect()
    }

    fn contains(self, needle: &'static str) -> bool {
        text(self).contains(needle)
    }

    fn own_length(self) -> usize {
        tag::without_blocks(text(self)).encode_utf16().count()
    }

    fn digest(self, samples: usize) -> Digest {
        digest::sampled(tag::without_blocks(text(self)), samples)
    }

    fn digest_of(self, key: &'static str) -> Digest {
        digest::sampled(text(self.field(key)), digest::ID_SAMPLES)
    }

    fn includes(self, text: &str) -> bool {
        self.as_array().is_some_and(|items| items.iter().any(|item| item == text))
    }

    fn outline(self, index: usize) -> Outline<'a> {
        let value = Value(self.item(index));
        let content = value.get("content");
        Outline {
            value,
            role: value.keyword("role"),
            kind: value.keyword("type"),
            has_hint: value.get("hint").exists(),
            content,
            parts: content.0.as_array().map_or(0, Vec::len),
            first_part: (content.at(0).keyword("type"), content.at(0)),
        }
    }

    fn skim(self, _: Range<usize>) -> Vec<u32> {
        // With no boundary to cross, there is nothing to save.
        Vec::new()
    }

    fn with_parsed<T>(self, read: impl FnOnce(Value<'_>) -> T) -> T {
        read(Value(&serde_json::from_str(tag::without_blocks(text(self))).unwrap_or_default()))
    }
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn fitting(chars: impl Iterator<Item = char>, mut room: usize) -> impl Iterator<Item = char> {
    chars.map_while(move |char| {
        room = room.checked_sub(char.len_utf16())?;
        Some(char)
    })
}
