//! The table of short strings that both sides know by number. Decoding a string at each field
//! would cost more than all the rest of a request.

use std::borrow::Cow;
use std::cell::Cell;

use wasm_bindgen::prelude::*;

/// The host's words are learnt only while the table is shorter than this, as it is never freed.
const MAX_LEARNT: usize = 2_048;
/// Well above the number of string literals that are used as keys.
const LITERAL_SLOTS: usize = 1_024;

#[wasm_bindgen(module = "/src/wasm/host.js")]
extern "C" {
    #[wasm_bindgen(js_name = defineWord)]
    fn define_word(word: &str) -> i32;
}

type Literal = Option<(&'static str, i32)>;

thread_local! {
    /// By number. Word 0 is the empty one.
    static TEXTS: [Cell<Option<&'static str>>; MAX_LEARNT + LITERAL_SLOTS] = const { [const { Cell::new(None) }; _] };
    /// Our own literals with their numbers, hashed by address.
    static LITERALS: [Cell<Literal>; LITERAL_SLOTS] = const { [const { Cell::new(None) }; _] };
    static LATEST: Cell<i32> = const { Cell::new(0) };
}

/// The number of one of our own literals.
pub fn number_of(literal: &'static str) -> i32 {
    let mut slot = literal.as_ptr() as usize;
    loop {
        slot %= LITERAL_SLOTS;
        match LITERALS.with(|slots| slots.get(slot).and_then(Cell::get)) {
            Some((known, number)) if std::ptr::eq(known, literal) => return number,
            Some(_) => slot += 1,
            None => return add_literal(slot, literal),
        }
    }
}

/// The word with this number.
pub fn text_of(number: i32) -> &'static str {
    TEXTS.with(|texts| texts.get(number as usize).and_then(Cell::get)).unwrap_or_default()
}

/// Adds a word of the host's, if there is room.
#[cold]
pub fn learn(word: String) -> Cow<'static, str> {
    if LATEST.get() as usize >= MAX_LEARNT {
        return word.into();
    }
    text_of(define(word.leak())).into()
}

#[cold]
fn add_literal(slot: usize, literal: &'static str) -> i32 {
    let number = define(literal);
    LITERALS.with(|slots| slots.get(slot).map(|free| free.set(Some((literal, number)))));
    number
}

fn define(word: &'static str) -> i32 {
    let number = define_word(word);
    TEXTS.with(|texts| texts.get(number as usize).map(|free| free.set(Some(word))));
    LATEST.set(number);
    number
}
