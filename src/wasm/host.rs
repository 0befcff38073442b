//! Shows JS values to the core, through `host.js`.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use crate::value::{Kind, MAX_WORD_LENGTH, Source, Value, Word};

// With `i32` throughout, wasm-bindgen imports a function as it is, with no wrapper around it.
#[wasm_bindgen(module = "/src/wasm/host.js")]
extern "C" {
    fn hold(value: &JsValue) -> i32;
    #[wasm_bindgen(js_name = slotsInUse)]
    fn slots_in_use() -> i32;
    #[wasm_bindgen(js_name = keepSlots)]
    fn keep_slots(count: i32);
    fn field(slot: i32, key: &JsValue) -> i32;
    fn item(slot: i32, index: i32) -> i32;
    fn entries(slot: i32) -> i32;
    fn length(slot: i32) -> i32;
    fn number(slot: i32) -> f64;
    fn slice(slot: i32, start: i32, end: i32) -> String;
    #[wasm_bindgen(js_name = wordNumber)]
    fn word_number(slot: i32, max_length: i32, max_count: i32) -> i32;
    fn contains(slot: i32, needle: &JsValue) -> bool;
    #[wasm_bindgen(js_name = endsWith)]
    fn ends_with(slot: i32, needle: &JsValue, end: i32) -> bool;
    #[wasm_bindgen(js_name = findLast)]
    fn find_last(slot: i32, needle: &JsValue, latest: i32) -> i32;
    fn parse(slot: i32, end: i32) -> i32;
}

/// Words are kept for good, so there is a limit to them.
const MAX_WORDS: i32 = 2_048;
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
    let in_use = slots_in_use();
    let result = read(values.map(|value| held(hold(value))));
    keep_slots(in_use);
    result
}

fn held(slot_and_kind: i32) -> Value<'static> {
    let kind = KINDS.get(slot_and_kind as usize % (1 << KIND_BITS)).unwrap_or(&Kind::Other);
    Value::new(&Slots, slot_and_kind as u32 >> KIND_BITS, *kind)
}

/// Calls `work` with one of our string literals as a JS string. Making one anew for every field
/// would cost more than all the rest of a request.
fn with_literal<T>(literal: &'static str, work: impl FnOnce(&JsValue) -> T) -> T {
    thread_local! {
        static MADE: RefCell<FxHashMap<*const str, &'static JsValue>> = RefCell::default();
    }
    let make = || &*Box::leak(Box::new(JsValue::from_str(literal)));
    work(MADE.with_borrow_mut(|made| *made.entry(literal).or_insert_with(make)))
}

/// The values in the slots of `host.js`.
struct Slots;

impl Source for Slots {
    fn field(&self, slot: u32, key: &'static str) -> Value<'_> {
        held(with_literal(key, |key| field(slot as i32, key)))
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
    fn word(&self, slot: u32) -> Word {
        thread_local!(static WORDS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });
        let copy = || self.slice(slot, 0..MAX_WORD_LENGTH);
        let Ok(number) =
            usize::try_from(word_number(slot as i32, MAX_WORD_LENGTH as i32, MAX_WORDS))
        else {
            return if self.length(slot) > MAX_WORD_LENGTH { "".into() } else { copy().into() };
        };
        WORDS.with_borrow_mut(|words| {
            if number == words.len() {
                words.push(copy().leak());
            }
            words.get(number).copied().unwrap_or_default().into()
        })
    }

    fn contains(&self, slot: u32, needle: &'static str) -> bool {
        with_literal(needle, |needle| contains(slot as i32, needle))
    }

    fn ends_with(&self, slot: u32, needle: &'static str, end: usize) -> bool {
        with_literal(needle, |needle| ends_with(slot as i32, needle, end as i32))
    }

    fn find_last(&self, slot: u32, needle: &'static str, latest: usize) -> Option<usize> {
        with_literal(needle, |needle| find_last(slot as i32, needle, latest as i32)).try_into().ok()
    }

    fn parse(&self, slot: u32, end: usize, read: &mut dyn FnMut(Value<'_>)) {
        read(held(parse(slot as i32, end as i32)));
    }
}
