//! The exports of [`writing`], where each is described.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{JsResult, argument, to_js};
use crate::checks::writing::{self, Trial};

#[wasm_bindgen(js_name = rulesIn)]
pub fn rules_in(memory: &str) -> Vec<String> {
    writing::rules_in(memory)
}

#[wasm_bindgen(js_name = writingPrompt)]
pub fn writing_prompt(project: &JsValue, rules: Vec<String>) -> JsResult<String> {
    Ok(writing::writing_prompt(&argument("project", project)?, &rules))
}

#[wasm_bindgen(js_name = mendingPrompt)]
pub fn mending_prompt(project: &JsValue, tried: &JsValue) -> JsResult<String> {
    #[derive(Deserialize)]
    struct Tried {
        trials: Vec<Trial>,
    }
    let Tried { trials } = argument("tried", tried)?;
    Ok(writing::mending_prompt(&argument("project", project)?, &trials))
}

#[wasm_bindgen(js_name = readWriting)]
pub fn read_writing(reply: &str, count: usize) -> JsValue {
    to_js(&writing::read_writing(reply, count))
}

#[wasm_bindgen(js_name = readMending)]
pub fn read_mending(reply: &str, count: usize) -> JsValue {
    to_js(&writing::read_mending(reply, count))
}
