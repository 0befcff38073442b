//! One tap as JavaScript holds it.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use super::host::view;
use crate::error::{Code, Result};
use crate::memory::Companion;
use crate::project::Project;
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
    pub(super) tap: Rc<RefCell<Tap>>,
    /// The project that its memory side works on, in place of the tap's own.
    pub(super) shared: Option<Rc<RefCell<Project>>>,
    /// The last request's edits, and the same as JS data. Most requests repeat them.
    pub(super) last_edits: RefCell<(Vec<Edit>, JsValue)>,
}

#[wasm_bindgen]
impl Core {
    /// Checks the options, and restores the snapshot among them.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue) -> JsResult<Core> {
        Ok(Self {
            tap: Rc::new(view(options, Tap::new)?.into()),
            shared: None,
            last_edits: RefCell::default(),
        })
    }

    /// The snapshot, as plain JSON.
    pub fn snapshot(&self) -> JsResult<JsValue> {
        let shared = self.shared.as_deref().map(borrow).transpose()?;
        self.with_tap(|tap| Ok(to_js(&tap.snapshot_with(shared.as_deref()))))
    }
}

impl Core {
    pub(super) fn with_tap<T>(&self, work: impl FnOnce(&mut Tap) -> Result<T>) -> JsResult<T> {
        Ok(work(&mut *borrow(&self.tap)?)?)
    }

    /// Takes one step of the memory side.
    pub(super) fn step<T>(&self, work: impl FnOnce(&mut Companion) -> Result<T>) -> JsResult<T> {
        let mut shared = self.shared.as_deref().map(borrow).transpose()?;
        self.with_tap(|tap| work(&mut tap.companion(shared.as_deref_mut())))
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

/// Refuses if a getter has called back in while the state is being worked on.
pub fn borrow<T>(state: &RefCell<T>) -> Result<RefMut<'_, T>> {
    let busy = |_| Code::Busy.error("the tap was called again from a getter of its own argument");
    state.try_borrow_mut().map_err(busy)
}
