//! The exports of [`Learner`], where each is described. They take a tap of the project.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::{JsResult, argument, to_js};
use super::host::view;
use super::instance::Core;
use crate::learn::{self, Dates, Known, Learner};
use crate::memory::{Companion, HostLayers};

/// One run of learning.
#[wasm_bindgen]
pub struct LearnCore(Learner);

#[wasm_bindgen]
impl LearnCore {
    #[wasm_bindgen(constructor)]
    pub fn new(core: &Core, notes: &JsValue) -> JsResult<LearnCore> {
        core.step(|it| view(notes, |notes| Learner::new(notes, it))).map(Self)
    }

    pub fn absorb(&mut self, notes: &JsValue) -> JsResult<()> {
        Ok(view(notes, |notes| self.0.absorb(notes))?)
    }

    #[wasm_bindgen(js_name = hasRead)]
    pub fn has_read(&self, name: &str, stamp: &str) -> bool {
        self.0.has_read(name, stamp)
    }

    pub fn read(&mut self, core: &Core, name: &str, stamp: &str, words: &JsValue) -> JsResult<()> {
        core.step(|it| view(words, |words| self.0.read(it, name, stamp, words)))
    }

    pub fn plan(
        &mut self,
        core: &Core,
        layers: &JsValue,
        tokens: usize,
        only: Option<Vec<String>>,
    ) -> JsResult<JsValue> {
        step(core, layers, |it, layers| self.0.plan(it, layers, tokens, only.as_deref()))
    }

    pub fn prompt(&mut self, core: &Core, layers: &JsValue, part: usize) -> JsResult<JsValue> {
        step(core, layers, |it, layers| self.0.prompt(it, layers, part))
    }

    pub fn answer(&mut self, core: &Core, layers: &JsValue, reply: &str) -> JsResult<JsValue> {
        step(core, layers, |it, layers| self.0.answer(it, layers, reply))
    }

    #[wasm_bindgen(js_name = countJudged)]
    pub fn count_judged(&self) -> usize {
        self.0.count_judged()
    }

    #[wasm_bindgen(js_name = askAgain)]
    pub fn ask_again(&mut self) {
        self.0.ask_again();
    }

    #[wasm_bindgen(js_name = linesToDate)]
    pub fn lines_to_date(&self, core: &Core, layers: &JsValue, offline: bool) -> JsResult<JsValue> {
        step(core, layers, |it, layers| self.0.lines_to_date(it, layers, offline))
    }

    pub fn suggest(
        &self,
        core: &Core,
        layers: &JsValue,
        dates: &JsValue,
        limit: usize,
        offline: bool,
    ) -> JsResult<JsValue> {
        let dates: Dates = argument("dates", dates)?;
        step(core, layers, |it, layers| self.0.suggest(it, layers, &dates, limit, offline))
    }

    pub fn waiting(&self, core: &Core, layers: &JsValue, dates: &JsValue) -> JsResult<JsValue> {
        let dates: Dates = argument("dates", dates)?;
        step(core, layers, |it, layers| self.0.waiting(it, layers, &dates))
    }

    pub fn standings(&self, core: &Core, layers: &JsValue, dates: &JsValue) -> JsResult<JsValue> {
        let dates: Dates = argument("dates", dates)?;
        step(core, layers, |it, layers| self.0.standings(it, layers, &dates))
    }

    pub fn known(&self, core: &Core, layers: &JsValue) -> JsResult<JsValue> {
        step(core, layers, |it, layers| self.0.known(it, layers))
    }

    pub fn raise(&self, core: &Core, layers: &JsValue, known: &JsValue) -> JsResult<JsValue> {
        let known: Known = argument("known", known)?;
        step(core, layers, |it, layers| self.0.raise(it, layers, &known))
    }

    pub fn sources(&self) -> JsValue {
        to_js(&self.0.sources())
    }

    pub fn notes(&self) -> JsValue {
        to_js(&self.0.notes())
    }
}

/// See [`learn::said_again`].
#[wasm_bindgen(js_name = saidAgain)]
pub fn said_again(message: &str, hearing: &JsValue) -> JsResult<JsValue> {
    Ok(to_js(&learn::said_again(message, &argument("hearing", hearing)?)))
}

fn step<T: Serialize>(
    core: &Core,
    layers: &JsValue,
    work: impl FnOnce(&mut Companion, &HostLayers) -> T,
) -> JsResult<JsValue> {
    let layers = argument("layers", layers)?;
    core.step(|it| Ok(to_js(&work(it, &layers))))
}
