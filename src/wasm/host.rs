//! Lends JS values to the core, through `host.js`.

use std::borrow::Cow;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};

use wasm_bindgen::prelude::*;

use super::{text, words};
use crate::digest::{self, Digest};
use crate::keyword::Keyword;
use crate::value::{Kind, MAX_WORD_LENGTH, Outline, Source, Value};

// With `i32` throughout, wasm-bindgen imports a function as it is, with no wrapper around it.
#[wasm_bindgen(module = "/src/wasm/host.js")]
extern "C" {
    fn lend(value: &JsValue) -> i32;
    #[wasm_bindgen(js_name = slotsInUse)]
    fn slots_in_use() -> i32;
    fn release(mark: i32);
    fn field(slot: i32, word: i32) -> i32;
    fn item(slot: i32, index: i32) -> i32;
    #[wasm_bindgen(js_name = wordIn)]
    fn word_in(slot: i32, word: i32) -> i32;
    #[wasm_bindgen(js_name = lengthOf)]
    fn length_of(slot: i32) -> i32;
    #[wasm_bindgen(js_name = keysOf)]
    fn keys_of(slot: i32) -> i32;
    #[wasm_bindgen(js_name = valuesOf)]
    fn values_of(slot: i32) -> i32;
    #[wasm_bindgen(js_name = numberAt)]
    fn number_at(slot: i32) -> f64;
    #[wasm_bindgen(js_name = includesText)]
    fn includes_text(slot: i32, text: &JsValue) -> bool;
    #[wasm_bindgen(js_name = shareOutline)]
    fn share_outline(memory: JsValue, address: *const AtomicI32);
    fn outline(slot: i32, index: i32);
}

#[wasm_bindgen(module = "/src/wasm/skim.js")]
extern "C" {
    fn skim(slot: i32, from: i32, to: i32) -> Vec<u32>;
}

/// Where `outline` writes its answers, as an import can return only one.
static OUTLINE: [AtomicI32; 8] = [const { AtomicI32::new(0) }; _];

/// Tells JS where in our memory it may write.
#[cold]
fn connect() {
    share_outline(wasm_bindgen::memory(), OUTLINE.as_ptr());
    text::connect();
}

/// Lends `value` to `read`. Calls may nest.
pub fn view<T>(value: &JsValue, read: impl FnOnce(Value<'_>) -> T) -> T {
    let mark = first_free_slot();
    let result = read(Value(Slot::new(lend(value))));
    release(mark);
    result
}

#[inline(never)]
fn first_free_slot() -> i32 {
    static CONNECTED: Once = Once::new();
    CONNECTED.call_once(connect);
    slots_in_use()
}

/// A value that stays in JS: its slot there, with its kind in the low bits.
#[derive(Clone, Copy)]
pub struct Slot<'a>(i32, PhantomData<&'a ()>);

const KIND_BITS: u32 = 4;

impl Slot<'_> {
    const fn new(packed: i32) -> Self {
        Self(packed, PhantomData)
    }

    pub(super) fn index(self) -> i32 {
        self.0 >> KIND_BITS
    }
}

impl<'a> Source<'a> for Slot<'a> {
    const ABSENT: Self = Self::new(0);

    fn kind(self) -> Kind {
        match self.0 & ((1 << KIND_BITS) - 1) {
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
        Self::new(item(self.index(), index as i32))
    }

    fn length(self) -> usize {
        length_of(self.index()) as usize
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

    fn keyword(self, key: &'static str) -> Keyword {
        keyword_from(word_in(self.index(), words::number_of(key)))
    }

    fn word_digest(self, key: &'static str) -> Digest {
        let number = word_in(self.index(), words::number_of(key));
        words::known(number).map_or_else(|| digest::whole(&word_from(number)), |word| word.digest)
    }

    fn head(self, length: usize) -> String {
        text::copy(self.index(), 0, length as i32)
    }

    fn tail(self, length: usize) -> String {
        text::copy(self.index(), self.length().saturating_sub(length) as i32, i32::MAX)
    }

    fn contains(self, needle: &'static str) -> bool {
        text::includes_word(self.index(), words::number_of(needle))
    }

    fn own_length(self) -> usize {
        text::own_length(self.index()) as usize
    }

    fn digest(self, samples: usize) -> Digest {
        text::digest_of(self.index(), samples as i32) as Digest
    }

    fn digest_of(self, key: &'static str) -> Digest {
        text::digest_in(self.index(), words::number_of(key)) as Digest
    }

    fn includes(self, text: &str) -> bool {
        // It is the same tool's name at request after request, and a new JS string is slow to make.
        thread_local!(static LAST: Cell<Option<(String, JsValue)>> = const { Cell::new(None) });
        let last = LAST.take().filter(|(last, _)| last == text);
        let last = last.unwrap_or_else(|| (text.into(), text.into()));
        let is_there = includes_text(self.index(), &last.1);
        LAST.set(Some(last));
        is_there
    }

    fn outline(self, index: usize) -> Outline<'a> {
        outline(self.index(), index as i32);
        let [value, role, kind, has_hint, content, parts, part_kind, part] = &OUTLINE;
        let number = |cell: &AtomicI32| cell.load(Ordering::Relaxed);
        let held = |cell| Value(Self::new(number(cell)));
        Outline {
            value: held(value),
            role: keyword_from(number(role)),
            kind: keyword_from(number(kind)),
            has_hint: number(has_hint) != 0,
            content: held(content),
            parts: number(parts) as usize,
            first_part: (keyword_from(number(part_kind)), held(part)),
        }
    }

    fn skim(self, range: Range<usize>) -> Vec<u32> {
        skim(self.index(), range.start as i32, range.end as i32)
    }

    fn with_parsed<T>(self, read: impl FnOnce(Value<'_>) -> T) -> T {
        read(Value(Self::new(text::parse_json(self.index()))))
    }
}

/// A word's number, or the complement of the slot that holds a new word.
fn word_from(number: i32) -> Cow<'static, str> {
    match number {
        0.. => words::known(number).map_or("", |word| word.text).into(),
        _ => words::learn(text::copy(!number, 0, MAX_WORD_LENGTH as i32)),
    }
}

fn keyword_from(number: i32) -> Keyword {
    match number {
        0.. => words::known(number).map_or(Keyword::Empty, |word| word.keyword),
        _ => Keyword::of(&word_from(number)),
    }
}
