//! The editor of memory files, for a host that keeps them on disk.

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use crate::project::edit;

/// See [`edit::with_rule`].
#[wasm_bindgen(js_name = withRule)]
pub fn with_rule(memory: &str, rule: &str, room: Option<usize>) -> JsResult<String> {
    Ok(edit::with_rule(memory, rule, room.unwrap_or(usize::MAX))?)
}

/// See [`edit::rewritten`].
#[wasm_bindgen]
pub fn rewritten(memory: &str, words: &str, wording: Option<String>) -> JsResult<String> {
    Ok(edit::rewritten(memory, words, wording.as_deref())?)
}

/// See [`edit::passages`].
#[wasm_bindgen]
pub fn passages(memory: &str, words: &str) -> JsValue {
    to_js(&edit::passages(memory, words))
}

/// See [`edit::diff_of`].
#[wasm_bindgen(js_name = diffOf)]
pub fn diff_of(before: &str, after: &str) -> JsValue {
    to_js(&edit::diff_of(before, after))
}
