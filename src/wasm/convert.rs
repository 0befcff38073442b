//! The core's results and errors as JS values.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::host::view;
use crate::error::Error;
use crate::input::Input;
use serde::de::DeserializeOwned;

pub type JsResult<T> = Result<T, JsValue>;

/// Plain JS data, as `JSON.parse` would give it.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

/// An argument that is an object, or is left out.
pub fn argument<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T, Error> {
    view(value, |value| Input::argument(name, value).record())
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let js_error = js_sys::Error::new(&error.message);
        // Setting a field of a new error cannot fail.
        drop(js_sys::Reflect::set(&js_error, &"code".into(), &error.code.name().into()));
        js_error.into()
    }
}
