//! The host's strings, through `text.js`. Most questions about one need no copy of it.

use std::sync::atomic::{AtomicU8, Ordering};

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/wasm/text.js")]
extern "C" {
    #[wasm_bindgen(js_name = sharePiece)]
    fn share_piece(memory: JsValue, address: *const AtomicU8, length: usize);
    #[wasm_bindgen(js_name = copyText)]
    fn copy_text(slot: i32, from: i32, to: i32) -> i32;
    #[wasm_bindgen(js_name = includesWord)]
    pub fn includes_word(slot: i32, word: i32) -> bool;
    #[wasm_bindgen(js_name = ownLength)]
    pub fn own_length(slot: i32) -> i32;
    #[wasm_bindgen(js_name = digestOf)]
    pub fn digest_of(slot: i32, samples: i32) -> i32;
    #[wasm_bindgen(js_name = digestIn)]
    pub fn digest_in(slot: i32, word: i32) -> i32;
    #[wasm_bindgen(js_name = parseJson)]
    pub fn parse_json(slot: i32) -> i32;
}

/// Text crosses through this. wasm-bindgen copies a character at a time, which is slower.
static PIECE: [AtomicU8; 8_192] = [const { AtomicU8::new(0) }; _];

/// Has to run before a text is copied.
pub fn connect() {
    share_piece(wasm_bindgen::memory(), PIECE.as_ptr(), PIECE.len());
}

/// The UTF-16 units `from..to` of the text in `slot`.
pub fn copy(slot: i32, mut from: i32, to: i32) -> String {
    let mut bytes = Vec::new();
    loop {
        let halves = copy_text(slot, from, to);
        let written = PIECE.get(..(halves & 0xffff) as usize).unwrap_or_default();
        bytes.reserve(written.len());
        bytes.extend(written.iter().map(|byte| byte.load(Ordering::Relaxed)));
        match halves >> 16 {
            0 => return String::from_utf8(bytes).unwrap_or_default(),
            read => from += read,
        }
    }
}
