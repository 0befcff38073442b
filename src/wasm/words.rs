//! The table of short strings that both sides know by number. Decoding a string at each field
//! would cost more than all the rest of a request.

use std::borrow::Cow;
use std::cell::Cell;

use wasm_bindgen::prelude::*;

use crate::digest::{self, Digest};
use crate::keyword::Keyword;

/// The host's words are learnt only while the table is shorter than this, as it is never freed.
const MAX_LEARNT: usize = 2_048;
/// Well above the number of string literals that are used as keys.
const LITERAL_SLOTS: usize = 1_024;

#[wasm_bindgen(module = "/src/wasm/host.js")]
extern "C" {
    #[wasm_bindgen(js_name = defineWord)]
    fn define_word(word: &str, digest: i32) -> i32;
}

/// A word, with what is asked of it at every message worked out once.
#[derive(Clone, Copy)]
pub struct Word {
    pub text: &'static str,
    pub keyword: Keyword,
    pub digest: Digest,
}

/// All zeros while it is free, so that the table takes no room in the module.
type Entry = (Option<&'static str>, Keyword, Digest);
type Literal = Option<(&'static str, i32)>;

thread_local! {
    /// By number. Word 0 is the empty one.
    static WORDS: [Cell<Entry>; MAX_LEARNT + LITERAL_SLOTS] = const { [const { Cell::new((None, Keyword::Empty, 0)) }; _] };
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

/// The word with this number, unless that is the empty one.
pub fn known(number: i32) -> Option<Word> {
    let (text, keyword, digest) = WORDS.with(|words| words.get(number as usize).map(Cell::get))?;
    Some(Word { text: text?, keyword, digest })
}

/// Adds a word of the host's, if there is room.
#[cold]
pub fn learn(word: String) -> Cow<'static, str> {
    if LATEST.get() as usize >= MAX_LEARNT {
        return word.into();
    }
    let word: &'static str = word.leak();
    define(word);
    word.into()
}

#[cold]
fn add_literal(slot: usize, literal: &'static str) -> i32 {
    let number = define(literal);
    LITERALS.with(|slots| slots.get(slot).map(|free| free.set(Some((literal, number)))));
    number
}

#[inline(never)]
fn define(text: &'static str) -> i32 {
    let digest = digest::whole(text);
    let number = define_word(text, digest as i32);
    let entry = (Some(text), Keyword::of(text), digest);
    WORDS.with(|words| words.get(number as usize).map(|free| free.set(entry)));
    LATEST.set(number);
    number
}
