//! The exports for a coding agent's events.

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use super::host::{view, view_all};
use crate::events;

/// One conversation of a coding agent.
#[wasm_bindgen]
pub struct Timeline(events::Timeline);

#[wasm_bindgen]
impl Timeline {
    /// Takes a tap's `options`, whose snapshot comes from the same `checkpoint`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue, checkpoint: &JsValue) -> JsResult<Timeline> {
        let timeline = view_all([options, checkpoint], |[options, checkpoint]| {
            events::Timeline::new(options, checkpoint)
        });
        Ok(Self(timeline?))
    }

    /// The facts to store for `events`.
    pub fn read(&self, events: &JsValue) -> JsResult<JsValue> {
        view(events, |events| Ok(to_js(&self.0.read(events)?)))
    }

    /// Takes the stored lines, one for each hook, and gives the last hook's answer.
    pub fn take(&mut self, lines: &JsValue) -> JsValue {
        view(lines, |lines| to_js(&self.0.take(lines)))
    }

    /// All that a new timeline needs to go on from here.
    pub fn checkpoint(&self) -> JsValue {
        to_js(&self.0.checkpoint())
    }
}
