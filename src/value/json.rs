//! JSON documents as the host's values, which is how the core runs outside wasm.

use std::ops::Range;

use serde_json::Value as Json;

use super::{Kind, Source, Value};

impl<'a> From<&'a Json> for Value<'a> {
    fn from(json: &'a Json) -> Self {
        let kind = match json {
            Json::Null => Kind::Absent,
            Json::String(_) => Kind::Text,
            Json::Array(_) => Kind::List,
            Json::Object(_) => Kind::Record,
            Json::Number(_) => Kind::Number,
            Json::Bool(true) => Kind::True,
            Json::Bool(false) => Kind::False,
        };
        Self::new(json, 0, kind)
    }
}

/// Each value is its own source, so handles are not needed.
impl Source for Json {
    fn field(&self, _: u32, key: &'static str) -> Value<'_> {
        self.get(key).map_or(Value::ABSENT, Value::from)
    }

    fn entries(&self, _: u32, limit: usize) -> Vec<(String, Value<'_>)> {
        let fields = self.as_object().into_iter().flatten().take(limit);
        fields.map(|(key, json)| (key.clone(), json.into())).collect()
    }

    fn item(&self, _: u32, index: usize) -> Value<'_> {
        self.get(index).map_or(Value::ABSENT, Value::from)
    }

    fn length(&self, _: u32) -> usize {
        self.as_array().map_or_else(|| text(self).encode_utf16().count(), Vec::len)
    }

    fn number(&self, _: u32) -> f64 {
        self.as_f64().unwrap_or_default()
    }

    fn slice(&self, _: u32, range: Range<usize>) -> String {
        let units = text(self).encode_utf16().take(range.end).skip(range.start);
        char::decode_utf16(units).flatten().collect()
    }

    fn contains(&self, _: u32, needle: &'static str) -> bool {
        text(self).contains(needle)
    }

    fn ends_with(&self, _: u32, needle: &'static str, end: usize) -> bool {
        self.slice(0, end.saturating_sub(needle.len())..end) == needle
    }

    fn find_last(&self, _: u32, needle: &'static str, latest: usize) -> Option<usize> {
        let text = self.slice(0, 0..latest + needle.len());
        text.rsplit_once(needle).map(|(before, _)| before.encode_utf16().count())
    }

    fn parse(&self, _: u32, end: usize, read: &mut dyn FnMut(Value<'_>)) {
        read((&serde_json::from_str::<Json>(&self.slice(0, 0..end)).unwrap_or_default()).into());
    }
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}
