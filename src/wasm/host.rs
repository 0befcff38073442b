//! Shows JS values to the core, through `host.js`.

use std::cell::RefCell;
use std::ops::Range;

use wasm_bindgen::prelude::*;

use crate::value::{Kind, MAX_WORD_LENGTH, Source, Value, Word};

// With `i32` throughout, wasm-bindgen imports a function as it is, with no wrapper around it.
#[wasm_bindgen(module = "/src/wasm/host.js")]
extern "C" {
    fn hold(value: &JsValue) -> i32;
    fn enter(memory: JsValue) -> i32;
    fn leave(slots_in_use: i32);
    fn field(slot: i32, key: i32) -> i32;
    fn item(slot: i32, index: i32) -> i32;
    fn entries(slot: i32) -> i32;
    fn length(slot: i32) -> i32;
    fn number(slot: i32) -> f64;
    fn slice(slot: i32, start: i32, end: i32) -> String;
    #[wasm_bindgen(js_name = wordNumber)]
    fn word_number(slot: i32, key: i32, max_length: i32, max_count: i32) -> i32;
    #[wasm_bindgen(js_name = newestWord)]
    fn newest_word() -> String;
    fn contains(slot: i32, needle: i32) -> bool;
    #[wasm_bindgen(js_name = endsWith)]
    fn ends_with(slot: i32, needle: i32, end: i32) -> bool;
    #[wasm_bindgen(js_name = findLast)]
    fn find_last(slot: i32, needle: i32, latest: i32) -> i32;
    fn parse(slot: i32, end: i32) -> i32;
}

/// Each word that has crossed from JS stays cached, so their number has a limit.
const MAX_WORDS: i32 = 2_048;
const NO_WORD: i32 = -1;
const TOO_MANY: i32 = -2;
const KIND_BITS: u32 = 4;
const KINDS: [Kind; 8] = {
    use Kind::*;
    [Absent, Text, List, Record, Number, True, False, Function]
};

/// Lets `read` look at `value`. Calls may nest.
pub fn view<T>(value: &JsValue, read: impl FnOnce(Value<'_>) -> T) -> T {
    view_all([value], |[value]| read(value))
}

/// Lets `read` look at several values.
pub fn view_all<const N: usize, T>(
    values: [&JsValue; N],
    read: impl FnOnce([Value<'_>; N]) -> T,
) -> T {
    let in_use = enter(wasm_bindgen::memory());
    let result = read(values.map(|value| held(hold(value))));
    leave(in_use);
    result
}

fn held(slot_and_kind: i32) -> Value<'static> {
    let kind = KINDS.get(slot_and_kind as usize % (1 << KIND_BITS)).unwrap_or(&Kind::Other);
    Value::new(&Slots, slot_and_kind as u32 >> KIND_BITS, *kind)
}

/// Where one of our string literals is, for `literal` in `host.js`.
fn place(literal: &'static str) -> i32 {
    (literal.as_ptr() as i32) << 8 | literal.len() as i32
}

/// The values in the slots of `host.js`.
struct Slots;

impl Source for Slots {
    fn field(&self, slot: u32, key: &'static str) -> Value<'_> {
        held(field(slot as i32, place(key)))
    }

    fn entries(&self, slot: u32, limit: usize) -> Vec<(String, Value<'_>)> {
        let pairs = held(entries(slot as i32)).items(limit);
        pairs
            .map(|pair| (pair.at(0).head(MAX_WORD_LENGTH).unwrap_or_default(), pair.at(1)))
            .collect()
    }

    fn item(&self, slot: u32, index: usize) -> Value<'_> {
        held(item(slot as i32, index as i32))
    }

    fn length(&self, slot: u32) -> usize {
        length(slot as i32) as usize
    }

    fn number(&self, slot: u32) -> f64 {
        number(slot as i32)
    }

    fn slice(&self, slot: u32, range: Range<usize>) -> String {
        slice(slot as i32, range.start as i32, range.end.try_into().unwrap_or(i32::MAX))
    }

    /// Every message has several words, so each crosses once and is known by its number from then on.
    fn word(&self, slot: u32, key: &'static str) -> Word {
        thread_local!(static WORDS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });
        match word_number(slot as i32, place(key), MAX_WORD_LENGTH as i32, MAX_WORDS) {
            NO_WORD => Word::default(),
            TOO_MANY => self.field(slot, key).head(MAX_WORD_LENGTH).unwrap_or_default().into(),
            number => WORDS.with_borrow_mut(|words| {
                if number as usize == words.len() {
                    words.push(newest_word().leak());
                }
                words.get(number as usize).copied().unwrap_or_default().into()
            }),
        }
    }

    fn contains(&self, slot: u32, needle: &'static str) -> bool {
        contains(slot as i32, place(needle))
    }

    fn ends_with(&self, slot: u32, needle: &'static str, end: usize) -> bool {
        ends_with(slot as i32, place(needle), end as i32)
    }

    fn find_last(&self, slot: u32, needle: &'static str, latest: usize) -> Option<usize> {
        find_last(slot as i32, place(needle), latest as i32).try_into().ok()
    }

    fn parse(&self, slot: u32, end: usize, read: &mut dyn FnMut(Value<'_>)) {
        read(held(parse(slot as i32, end as i32)));
    }
}
