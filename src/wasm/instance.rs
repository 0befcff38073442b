//! One tap as JavaScript holds it.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use super::host::view;
use crate::error::{Code, Result};
use crate::reminder::Edit;
use crate::tap::Tap;

#[wasm_bindgen(module = "/src/wasm/edits.js")]
extern "C" {
    #[wasm_bindgen(js_name = applyEdits, catch)]
    fn apply_edits(messages: &JsValue, edits: &JsValue) -> JsResult<JsValue>;
}

/// The state of one tap.
#[wasm_bindgen]
pub struct Core {
    tap: RefCell<Tap>,
    /// The last request's edits, and the same as JS data. Most requests repeat them.
    last_edits: RefCell<(Vec<Edit>, JsValue)>,
}

#[wasm_bindgen]
impl Core {
    /// Checks the options, and restores the snapshot among them.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue) -> JsResult<Core> {
        Ok(Self { tap: view(options, Tap::new)?.into(), last_edits: RefCell::default() })
    }

    /// The snapshot, as plain JSON.
    pub fn snapshot(&self) -> JsResult<JsValue> {
        self.with_tap(|tap| Ok(to_js(&tap.snapshot())))
    }
}

impl Core {
    /// Runs `work` on the tap, unless a getter has called back in while it is being worked on.
    pub(super) fn with_tap<T>(&self, work: impl FnOnce(&mut Tap) -> Result<T>) -> JsResult<T> {
        let busy =
            |_| Code::Busy.error("the tap was called again from a getter of its own argument");
        Ok(work(&mut *self.tap.try_borrow_mut().map_err(busy)?)?)
    }

    /// The array to send: `messages` itself, or a copy with the `edits`.
    pub(super) fn edited(&self, messages: &JsValue, edits: Vec<Edit>) -> JsResult<JsValue> {
        if edits.is_empty() {
            return Ok(messages.clone());
        }
        let (last, as_js) = self.last_edits.take();
        let as_js = if last == edits { as_js } else { to_js(&edits) };
        let request = apply_edits(messages, &as_js);
        self.last_edits.replace((edits, as_js));
        request.map_err(|_| Code::InvalidInput.error("messages throws when it is copied").into())
    }
}
