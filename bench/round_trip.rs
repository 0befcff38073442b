//! The design that the benchmark compares with: the whole history through serde and back.
#![cfg(target_arch = "wasm32")]

use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Copies `messages` into wasm and out again, doing nothing with them.
#[wasm_bindgen(js_name = roundTrip)]
pub fn round_trip(messages: JsValue) -> Result<JsValue, JsValue> {
    let copy: serde_json::Value = serde_wasm_bindgen::from_value(messages)?;
    Ok(copy.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
