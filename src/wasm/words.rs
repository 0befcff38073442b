//! The table of short strings that both sides know by number. Decoding a string at each field
//! would cost more than all the rest of a request.

use std::borrow::Cow;
use std::cell::RefCell;

use wasm_bindgen::prelude::*;

/// The host's words are learnt only while the table is shorter than this, as it is never freed.
const MAX_LEARNT: usize = 2_048;
/// Well above the number of string literals that are used as keys.
const LITERAL_SLOTS: usize = 1_024;

#[wasm_bindgen(module = "/src/wasm/host.js")]
extern "C" {
    #[wasm_bindgen(js_name = defineWord)]
    fn define_word(word: &str);
}

struct Table {
    /// Word 0 is the empty one, which is not stored.
    texts: Vec<&'static str>,
    /// The numbers of our own literals, hashed by address.
    literals: [u16; LITERAL_SLOTS],
}

thread_local! {
    static TABLE: RefCell<Table> = const { RefCell::new(Table { texts: Vec::new(), literals: [0; LITERAL_SLOTS] }) };
}

impl Table {
    fn text(&self, number: u32) -> &'static str {
        self.texts.get((number as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    fn define(&mut self, text: &'static str) -> u32 {
        define_word(text);
        self.texts.push(text);
        self.texts.len() as u32
    }
}

/// The number of one of our own literals.
pub fn number_of(literal: &'static str) -> u32 {
    TABLE.with_borrow_mut(|table| {
        let mut slot = literal.as_ptr() as usize % LITERAL_SLOTS;
        while let Some(&number @ 1..) = table.literals.get(slot) {
            if std::ptr::eq(table.text(number.into()), literal) {
                return number.into();
            }
            slot = (slot + 1) % LITERAL_SLOTS;
        }
        let number = table.define(literal);
        if let Some(free) = table.literals.get_mut(slot) {
            *free = number as u16;
        }
        number
    })
}

/// The word with this number.
pub fn text_of(number: u32) -> &'static str {
    TABLE.with_borrow(|table| table.text(number))
}

/// Adds a word of the host's, if there is room.
pub fn learn(word: String) -> Cow<'static, str> {
    TABLE.with_borrow_mut(|table| {
        if table.texts.len() >= MAX_LEARNT {
            return word.into();
        }
        let word = &*word.leak();
        table.define(word);
        word.into()
    })
}
