//! The memory side's exports. Each is one synchronous step.

use wasm_bindgen::prelude::*;

use super::host::view;
use super::{Core, JsResult, to_js};
use crate::error::Result;
use crate::fields::Field;
use crate::memory::{Answer, Companion, Outcome};
use crate::value::Value;

type Argument<'a> = (&'static str, &'a JsValue);

/// Takes a new summary. The outcome may ask for the model; its reply goes to `Core.answer`.
#[wasm_bindgen(js_name = onSummaryRefreshed)]
pub fn on_summary_refreshed(core: &Core, summary: &JsValue, layers: &JsValue) -> JsResult<JsValue> {
    core.step(&[("summary", summary), ("layers", layers)], &|companion, [summary, layers, _]| {
        Ok(to_js(&companion.on_summary_refreshed(summary, layers)?))
    })
}

#[wasm_bindgen]
impl Core {
    /// See [`Companion::on_summary_written`].
    #[wasm_bindgen(js_name = onSummaryWritten)]
    pub fn on_summary_written(&self, summary: &JsValue, layers: &JsValue) -> JsResult<JsValue> {
        self.step(
            &[("summary", summary), ("layers", layers)],
            &|companion, [summary, layers, _]| {
                Ok(to_js(&companion.on_summary_written(summary, layers)?))
            },
        )
    }

    /// See [`Companion::refresh_hint`].
    #[wasm_bindgen(js_name = refreshHint)]
    pub fn refresh_hint(&self, layers: &JsValue) -> JsResult<JsValue> {
        self.step(&[("layers", layers)], &|companion, [layers, ..]| {
            Ok(to_js(&companion.refresh_hint(layers)?))
        })
    }

    /// See [`Companion::refresh_summary`].
    #[wasm_bindgen(js_name = refreshSummary)]
    pub fn refresh_summary(&self, messages: &JsValue, layers: &JsValue) -> JsResult<JsValue> {
        self.step(
            &[("messages", messages), ("layers", layers)],
            &|companion, [messages, layers, _]| {
                Ok(to_js(&companion.refresh_summary(messages, layers)?))
            },
        )
    }

    /// See [`Companion::check_consistency`].
    #[wasm_bindgen(js_name = checkConsistency)]
    pub fn check_consistency(&self, text: &JsValue, layers: &JsValue) -> JsResult<JsValue> {
        self.step(&[("text", text), ("layers", layers)], &|companion, [text, layers, _]| {
            Ok(to_js(&companion.check_consistency(text, layers)?))
        })
    }

    /// See [`Companion::propose_memory`].
    #[wasm_bindgen(js_name = proposeMemory)]
    pub fn propose_memory(&self, layers: &JsValue) -> JsResult<JsValue> {
        self.step(&[("layers", layers)], &|companion, [layers, ..]| {
            Ok(to_js(&companion.propose_memory(layers)?))
        })
    }

    /// See [`Companion::word_rule`].
    #[wasm_bindgen(js_name = wordRule)]
    pub fn word_rule(
        &self,
        id: &JsValue,
        options: &JsValue,
        layers: &JsValue,
    ) -> JsResult<JsValue> {
        let arguments = [("id", id), ("options", options), ("layers", layers)];
        self.step(&arguments, &|companion, [id, options, layers]| {
            Ok(to_js(&companion.word_rule(id, options, layers)?))
        })
    }

    /// See [`Companion::preview`].
    pub fn preview(&self, id: &JsValue, options: &JsValue, memory: &JsValue) -> JsResult<JsValue> {
        let arguments = [("id", id), ("options", options), ("memory", memory)];
        self.step(&arguments, &|companion, [id, options, memory]| {
            Ok(to_js(&companion.preview(id, options, memory)?))
        })
    }

    /// See [`Companion::accept`].
    pub fn accept(&self, id: &JsValue, options: &JsValue, memory: &JsValue) -> JsResult<JsValue> {
        let arguments = [("id", id), ("options", options), ("memory", memory)];
        self.step(&arguments, &|companion, [id, options, memory]| {
            Ok(to_js(&companion.accept(id, options, memory)?))
        })
    }

    /// See [`Companion::dismiss`].
    pub fn dismiss(&self, id: &JsValue) -> JsResult<JsValue> {
        self.step(&[("id", id)], &|companion, [id, ..]| Ok(to_js(&companion.dismiss(id)?)))
    }

    /// See [`Companion::undismiss`].
    pub fn undismiss(&self, id: &JsValue) -> JsResult<JsValue> {
        self.step(&[("id", id)], &|companion, [id, ..]| Ok(to_js(&companion.undismiss(id)?)))
    }

    /// Ends a model call. `how` is `returned`, `threw`, `timeout` or `no-model`.
    pub fn answer(&self, ticket: u32, how: &str, value: &JsValue) -> JsResult<JsValue> {
        self.step(&[("value", value)], &|companion, [value, ..]| {
            Ok(to_js(&companion.answer(ticket, answer_of(how, value.value))?))
        })
    }

    /// The event for a layer function that threw or ran out of time.
    #[wasm_bindgen(js_name = layerFailed)]
    pub fn layer_failed(&self, how: &str, value: &JsValue) -> JsResult<JsValue> {
        self.step(&[("value", value)], &|companion, [value, ..]| {
            Ok(to_js(&Outcome::from(companion.failure("layer-error", answer_of(how, value.value)))))
        })
    }

    /// See [`Companion::background`].
    pub fn background(&self, layers: &JsValue) -> JsResult<JsValue> {
        self.step(&[("layers", layers)], &|companion, [layers, ..]| {
            Ok(companion.background(layers)?.into())
        })
    }

    /// See [`Companion::decisions`].
    pub fn decisions(&self) -> JsResult<JsValue> {
        self.step(&[], &|companion, _| Ok(to_js(&companion.decisions())))
    }

    /// See [`Companion::pending_hints`].
    #[wasm_bindgen(js_name = pendingHints)]
    pub fn pending_hints(&self) -> JsResult<JsValue> {
        self.step(&[], &|companion, _| Ok(to_js(&companion.pending_hints())))
    }

    /// See [`Companion::summary`].
    pub fn summary(&self) -> JsResult<JsValue> {
        self.step(&[], &|companion, _| Ok(to_js(&companion.summary())))
    }

    /// See [`Companion::usage`].
    pub fn usage(&self) -> JsResult<JsValue> {
        self.with_tap(|tap| Ok(to_js(&tap.companion.usage())))
    }

    /// See [`Companion::timeout`].
    pub fn timeout(&self) -> JsResult<u32> {
        self.with_tap(|tap| Ok(tap.companion.timeout()))
    }
}

type Work<'a> = &'a dyn Fn(&mut Companion, &[Field; 3]) -> Result<JsValue>;

impl Core {
    /// Lends up to three named arguments to `work`.
    fn step(&self, arguments: &[Argument], work: Work) -> JsResult<JsValue> {
        let absent = ("", &JsValue::UNDEFINED);
        let [first, second, third] =
            [0, 1, 2].map(|place| *arguments.get(place).unwrap_or(&absent));
        self.with_tap(|tap| {
            lend(first, |first| {
                lend(second, |second| {
                    lend(third, |third| work(&mut tap.companion, &[first, second, third]))
                })
            })
        })
    }
}

fn lend<T>((name, value): Argument, read: impl FnOnce(Field) -> T) -> T {
    view(value, |value| read(Field::argument(name, value)))
}

fn answer_of<'a>(how: &str, value: Value<'a>) -> Answer<'a> {
    match how {
        "returned" => Answer::Reply(value),
        "threw" => Answer::Threw(value),
        "timeout" => Answer::TimedOut,
        _ => Answer::NoModel,
    }
}

/// Lower case, from the engine's tables.
pub fn lowercase(text: &str) -> String {
    js_sys::JsString::from(text).to_lower_case().into()
}
