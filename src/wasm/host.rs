//! Lends JS values to the core, through `host.js`.

use std::borrow::Cow;

use wasm_bindgen::prelude::*;

use super::words;
use crate::digest::Digest;
use crate::value::{Handle, Host, Kind, MAX_WORD_LENGTH, Value};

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
    #[wasm_bindgen(js_name = parseJson)]
    fn parse_json(slot: u32) -> u32;
}

/// Lends `value` to `read`. Calls may nest.
pub fn view<T>(value: &JsValue, read: impl FnOnce(Value<'_>) -> T) -> T {
    let mark = slots_in_use();
    let result = read(Value::Host(&Js, handle(lend(value))));
    release(mark);
    result
}

struct Js;

fn handle(packed: u32) -> Handle {
    let kind = match packed & 15 {
        0 => Kind::Absent,
        1 => Kind::Text,
        2 => Kind::List,
        3 => Kind::Record,
        4 => Kind::Number,
        5 => Kind::True,
        6 => Kind::False,
        7 => Kind::Function,
        _ => Kind::Other,
    };
    Handle { slot: packed >> 4, kind }
}

impl Host for Js {
    fn get(&self, slot: u32, key: &'static str) -> Handle {
        handle(field(slot, words::number_of(key)))
    }

    fn at(&self, slot: u32, index: usize) -> Handle {
        handle(item(slot, index))
    }

    fn len(&self, slot: u32) -> usize {
        length_of(slot)
    }

    fn keys(&self, slot: u32) -> Handle {
        handle(keys_of(slot))
    }

    fn values(&self, slot: u32) -> Handle {
        handle(values_of(slot))
    }

    fn number(&self, slot: u32) -> f64 {
        number_at(slot)
    }

    fn word(&self, slot: u32, key: &'static str) -> Cow<'static, str> {
        match word_in(slot, words::number_of(key)) {
            0 => "".into(),
            number @ 1.. => words::text_of(number as u32).into(),
            unknown => words::learn(head_of(!unknown as u32, MAX_WORD_LENGTH)),
        }
    }

    fn head(&self, slot: u32, length: usize) -> String {
        head_of(slot, length)
    }

    fn tail(&self, slot: u32, length: usize) -> String {
        tail_of(slot, length)
    }

    fn contains(&self, slot: u32, needle: &'static str) -> bool {
        includes_word(slot, words::number_of(needle))
    }

    fn own_length(&self, slot: u32) -> usize {
        own_length(slot)
    }

    fn digest(&self, slot: u32, samples: usize) -> Digest {
        digest_of(slot, samples)
    }

    fn parse(&self, slot: u32) -> Handle {
        handle(parse_json(slot))
    }
}
