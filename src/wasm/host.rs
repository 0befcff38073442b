//! Lends JS values to the core, through `host.js`.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicI32, Ordering};

use wasm_bindgen::prelude::*;

use super::words;
use crate::digest::Digest;
use crate::value::{Kind, MAX_WORD_LENGTH, Outline, Source, Value};

#[wasm_bindgen(module = "/src/wasm/host.js")]
extern "C" {
    fn lend(value: &JsValue) -> u32;
    #[wasm_bindgen(js_name = slotsInUse)]
    fn slots_in_use() -> u32;
    fn release(mark: u32);
    fn field(slot: u32, word: u32) -> u32;
    fn item(slot: u32, index: usize) -> u32;
    #[wasm_bindgen(js_name = wordIn)]
    fn word_in(slot: u32, word: u32) -> i32;
    #[wasm_bindgen(js_name = lengthOf)]
    fn length_of(slot: u32) -> usize;
    #[wasm_bindgen(js_name = keysOf)]
    fn keys_of(slot: u32) -> u32;
    #[wasm_bindgen(js_name = valuesOf)]
    fn values_of(slot: u32) -> u32;
    #[wasm_bindgen(js_name = numberAt)]
    fn number_at(slot: u32) -> f64;
    #[wasm_bindgen(js_name = headOf)]
    fn head_of(slot: u32, length: usize) -> String;
    #[wasm_bindgen(js_name = tailOf)]
    fn tail_of(slot: u32, length: usize) -> String;
    #[wasm_bindgen(js_name = includesWord)]
    fn includes_word(slot: u32, word: u32) -> bool;
    #[wasm_bindgen(js_name = ownLength)]
    fn own_length(slot: u32) -> usize;
    #[wasm_bindgen(js_name = digestOf)]
    fn digest_of(slot: u32, samples: usize) -> u32;
    #[wasm_bindgen(js_name = digestIn)]
    fn digest_in(slot: u32, word: u32) -> u32;
    #[wasm_bindgen(js_name = includesText)]
    fn includes_text(slot: u32, text: &str) -> bool;
    #[wasm_bindgen(js_name = shareOutline)]
    fn share_outline(memory: JsValue, address: *const AtomicI32);
    fn outline(slot: u32, index: usize);
    #[wasm_bindgen(js_name = parseJson)]
    fn parse_json(slot: u32) -> u32;
}

/// Where `outline` writes its answers, as an import can return only one.
static OUTLINE: [AtomicI32; 8] = [const { AtomicI32::new(0) }; _];

/// Runs when the module is instantiated.
#[wasm_bindgen(start)]
fn connect() {
    share_outline(wasm_bindgen::memory(), OUTLINE.as_ptr());
}

/// Lends `value` to `read`. Calls may nest.
pub fn view<T>(value: &JsValue, read: impl FnOnce(Value<'_>) -> T) -> T {
    let mark = slots_in_use();
    let result = read(Value(Slot::new(lend(value))));
    release(mark);
    result
}

/// A value that stays in JS: its slot there, with its kind in the low bits.
#[derive(Clone, Copy)]
pub struct Slot<'a>(u32, PhantomData<&'a ()>);

const KIND_BITS: u32 = 4;

impl Slot<'_> {
    const fn new(packed: u32) -> Self {
        Self(packed, PhantomData)
    }

    pub(super) fn index(self) -> u32 {
        self.0 >> KIND_BITS
    }
}

impl<'a> Source<'a> for Slot<'a> {
    const ABSENT: Self = Self::new(0);

    fn kind(self) -> Kind {
        match self.0 % (1 << KIND_BITS) {
            0 => Kind::Absent,
            1 => Kind::Text,
            2 => Kind::List,
            3 => Kind::Record,
            4 => Kind::Number,
            5 => Kind::True,
            6 => Kind::False,
            7 => Kind::Function,
            _ => Kind::Other,
        }
    }

    fn field(self, key: &'static str) -> Self {
        Self::new(field(self.index(), words::number_of(key)))
    }

    fn item(self, index: usize) -> Self {
        Self::new(item(self.index(), index))
    }

    fn length(self) -> usize {
        length_of(self.index())
    }

    fn entries(self, limit: usize) -> Vec<(String, Self)> {
        let keys = Value(Self::new(keys_of(self.index()))).items(limit);
        let values = Value(Self::new(values_of(self.index()))).items(limit);
        keys.zip(values)
            .map(|(key, value)| (key.head(MAX_WORD_LENGTH).unwrap_or_default(), value.0))
            .collect()
    }

    fn number(self) -> f64 {
        number_at(self.index())
    }

    fn word(self, key: &'static str) -> Cow<'a, str> {
        word_from(word_in(self.index(), words::number_of(key)))
    }

    fn head(self, length: usize) -> String {
        head_of(self.index(), length)
    }

    fn tail(self, length: usize) -> String {
        tail_of(self.index(), length)
    }

    fn contains(self, needle: &'static str) -> bool {
        includes_word(self.index(), words::number_of(needle))
    }

    fn own_length(self) -> usize {
        own_length(self.index())
    }

    fn digest(self, samples: usize) -> Digest {
        digest_of(self.index(), samples)
    }

    fn digest_of(self, key: &'static str) -> Digest {
        digest_in(self.index(), words::number_of(key))
    }

    fn includes(self, text: &str) -> bool {
        includes_text(self.index(), text)
    }

    fn outline(self, index: usize) -> Outline<'a> {
        outline(self.index(), index);
        let [value, role, kind, has_hint, content, parts, part_kind, part] = &OUTLINE;
        let number = |cell: &AtomicI32| cell.load(Ordering::Relaxed);
        let held = |cell| Value(Self::new(number(cell) as u32));
        Outline {
            value: held(value),
            role: word_from(number(role)),
            kind: word_from(number(kind)),
            has_hint: number(has_hint) != 0,
            content: held(content),
            parts: number(parts) as usize,
            first_part: (word_from(number(part_kind)), held(part)),
        }
    }

    fn with_parsed<T>(self, read: impl FnOnce(Value<'_>) -> T) -> T {
        read(Value(Self::new(parse_json(self.index()))))
    }
}

/// A word's number, or the complement of the slot that holds a new word.
fn word_from(number: i32) -> Cow<'static, str> {
    match number {
        0.. => words::text_of(number as u32).into(),
        _ => words::learn(head_of(!number as u32, MAX_WORD_LENGTH)),
    }
}
