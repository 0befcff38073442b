//! A tap made from JSON options, and one request through it.

use std::ops::Range;

use serde_json::Value as Json;
use shouldertap::error::Result;
use shouldertap::tap::Tap;
use shouldertap::value::{Kind, Source, Value};

use super::apply_edits;

/// A tap that keeps its events, as one with an `onEvent` does.
pub fn new_tap(options: &Json) -> Result<Tap> {
    Tap::new(Value::new(&WithListener(options), 0, Kind::Record))
}

/// What `tap` sends for `messages`.
pub fn send(tap: &mut Tap, messages: &[Json], context: &Json) -> Vec<Json> {
    let edits = tap.on_pre_llm_request((&Json::from(messages)).into(), context.into());
    apply_edits(messages, &edits.unwrap())
}

/// Options whose `onEvent` is a function, which JSON cannot say.
struct WithListener<'a>(&'a Json);

impl Source for WithListener<'_> {
    fn field(&self, handle: u32, key: &'static str) -> Value<'_> {
        match key {
            "onEvent" => Value::new(self, handle, Kind::Function),
            _ => self.0.field(handle, key),
        }
    }

    fn entries(&self, handle: u32, limit: usize) -> Vec<(String, Value<'_>)> {
        self.0.entries(handle, limit)
    }

    fn item(&self, handle: u32, index: usize) -> Value<'_> {
        self.0.item(handle, index)
    }

    fn length(&self, handle: u32) -> usize {
        self.0.length(handle)
    }

    fn number(&self, handle: u32) -> f64 {
        self.0.number(handle)
    }

    fn slice(&self, handle: u32, range: Range<usize>) -> String {
        self.0.slice(handle, range)
    }

    fn contains(&self, handle: u32, needle: &'static str) -> bool {
        self.0.contains(handle, needle)
    }

    fn ends_with(&self, handle: u32, needle: &'static str, end: usize) -> bool {
        self.0.ends_with(handle, needle, end)
    }

    fn find_last(&self, handle: u32, needle: &'static str, latest: usize) -> Option<usize> {
        self.0.find_last(handle, needle, latest)
    }

    fn parse(&self, handle: u32, end: usize, read: &mut dyn FnMut(Value<'_>)) {
        self.0.parse(handle, end, read);
    }
}
