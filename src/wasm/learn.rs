//! The exports of [`Learner`]. Each takes the tap of the project that it learns for.

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use super::host::view;
use super::instance::Core;
use crate::error::Result;
use crate::input::Input;
use crate::learn::Learner;
use crate::memory::{Companion, HostLayers};

/// One run of learning.
#[wasm_bindgen]
pub struct LearnCore(Learner);

#[wasm_bindgen]
impl LearnCore {
    /// See [`Learner::new`].
    #[wasm_bindgen(constructor)]
    pub fn new(core: &Core, layers: &JsValue, notes: &JsValue) -> JsResult<LearnCore> {
        step(core, layers, |it, layers| view(notes, |notes| Learner::new(notes, it, layers)))
            .map(Self)
    }

    /// See [`Learner::has_read`].
    #[wasm_bindgen(js_name = hasRead)]
    pub fn has_read(&self, name: &str, stamp: &str) -> bool {
        self.0.has_read(name, stamp)
    }

    /// See [`Learner::read`].
    pub fn read(&mut self, core: &Core, name: &str, stamp: &str, words: &JsValue) -> JsResult<()> {
        core.with_tap(|tap| view(words, |it| self.0.read(&mut tap.companion, name, stamp, it)))
    }

    /// See [`Learner::plan`].
    pub fn plan(&mut self, core: &Core, layers: &JsValue, tokens: usize) -> JsResult<JsValue> {
        step(core, layers, |it, layers| Ok(to_js(&self.0.plan(it, layers, tokens))))
    }

    /// See [`Learner::prompt`].
    pub fn prompt(&mut self, core: &Core, layers: &JsValue, part: usize) -> JsResult<String> {
        step(core, layers, |it, layers| Ok(self.0.prompt(it, layers, part)))
    }

    /// See [`Learner::answer`].
    pub fn answer(&mut self, core: &Core, layers: &JsValue, reply: &str) -> JsResult<bool> {
        step(core, layers, |it, layers| Ok(self.0.answer(it, layers, reply)))
    }

    /// See [`Learner::suggest`].
    pub fn suggest(
        &self,
        core: &Core,
        layers: &JsValue,
        limit: usize,
        offline: bool,
    ) -> JsResult<JsValue> {
        step(core, layers, |it, layers| Ok(to_js(&self.0.suggest(it, layers, limit, offline))))
    }

    /// See [`Learner::sources`].
    pub fn sources(&self) -> JsValue {
        to_js(&self.0.sources())
    }

    /// See [`Learner::notes`].
    pub fn notes(&self) -> JsValue {
        to_js(self.0.notes())
    }
}

fn step<T>(
    core: &Core,
    layers: &JsValue,
    work: impl FnOnce(&mut Companion, &HostLayers) -> Result<T>,
) -> JsResult<T> {
    let layers = view(layers, |layers| Input::argument("layers", layers).record())?;
    core.with_tap(|tap| work(&mut tap.companion, &layers))
}
