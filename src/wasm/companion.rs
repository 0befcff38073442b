//! The memory side's exports. Each reads its arguments and takes one synchronous step.

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, argument, to_js};
use super::host::view;
use super::instance::Core;
use crate::error::Result;
use crate::input::Input;
use crate::memory::{Answer, MAX_LAYER_LENGTH, StepResult, read_summary};
use crate::project::{DecisionsFile, MAX_ID_LENGTH};

/// Takes a new summary. The outcome may ask for the model; its reply goes to `Core.answer`.
#[wasm_bindgen(js_name = onSummaryRefreshed)]
pub fn on_summary_refreshed(core: &Core, summary: &JsValue, layers: &JsValue) -> JsResult<JsValue> {
    let (summary, layers) = (read("summary", summary, read_summary)?, argument("layers", layers)?);
    core.step(|it| Ok(to_js(&it.on_summary_refreshed(&summary, &layers))))
}

#[wasm_bindgen]
impl Core {
    /// See `Companion::on_summary_written`.
    #[wasm_bindgen(js_name = onSummaryWritten)]
    pub fn on_summary_written(&self, summary: &str, layers: &JsValue) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.on_summary_written(summary, &argument("layers", layers)?))))
    }

    /// See `Companion::refresh_hint`.
    #[wasm_bindgen(js_name = refreshHint)]
    pub fn refresh_hint(&self, layers: &JsValue) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.refresh_hint(&argument("layers", layers)?)?)))
    }

    /// See `Companion::review_quotes`.
    #[wasm_bindgen(js_name = reviewQuotes)]
    pub fn review_quotes(&self, layers: &JsValue) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.review_quotes(&argument("layers", layers)?))))
    }

    /// See `Companion::refresh_summary`.
    #[wasm_bindgen(js_name = refreshSummary)]
    pub fn refresh_summary(&self, messages: &JsValue, layers: &JsValue) -> JsResult<JsValue> {
        self.step(|it| {
            read("messages", messages, |messages| {
                let messages = messages.list(usize::MAX, "messages")?;
                Ok(to_js(&it.refresh_summary(messages, &argument("layers", layers)?)?))
            })
        })
    }

    /// See `Companion::check_consistency`.
    #[wasm_bindgen(js_name = checkConsistency)]
    pub fn check_consistency(&self, text: &JsValue, layers: &JsValue) -> JsResult<JsValue> {
        let text =
            read("text", text, |it| it.text(MAX_LAYER_LENGTH)?.ok_or(it.must_be("a string")))?;
        self.step(|it| Ok(to_js(&it.check_consistency(&text, &argument("layers", layers)?))))
    }

    /// See `Companion::propose_memory`.
    #[wasm_bindgen(js_name = proposeMemory)]
    pub fn propose_memory(&self, layers: &JsValue) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.propose_memory(&argument("layers", layers)?)?)))
    }

    /// See `Companion::word_rule`.
    #[wasm_bindgen(js_name = wordRule)]
    pub fn word_rule(
        &self,
        id: &JsValue,
        options: &JsValue,
        layers: &JsValue,
    ) -> JsResult<JsValue> {
        let (id, options) = (read_id(id)?, argument("options", options)?);
        self.step(|it| Ok(to_js(&it.word_rule(&id, &options, &argument("layers", layers)?)?)))
    }

    /// See `Companion::preview`.
    pub fn preview(&self, id: &JsValue, options: &JsValue, memory: &JsValue) -> JsResult<JsValue> {
        let (id, options, memory) =
            (read_id(id)?, argument("options", options)?, read_memory(memory)?);
        self.step(|it| Ok(to_js(&it.preview(&id, &options, memory.as_deref())?)))
    }

    /// See `Companion::accept`.
    pub fn accept(&self, id: &JsValue, options: &JsValue, memory: &JsValue) -> JsResult<JsValue> {
        let (id, options, memory) =
            (read_id(id)?, argument("options", options)?, read_memory(memory)?);
        self.step(|it| Ok(to_js(&it.accept(&id, &options, memory.as_deref())?)))
    }

    /// See `Companion::dismiss`.
    pub fn dismiss(&self, id: &JsValue) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.dismiss(&read_id(id)?)?)))
    }

    /// See `Companion::undismiss`.
    pub fn undismiss(&self, id: &JsValue) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.undismiss(&read_id(id)?)?)))
    }

    /// See `Companion::follow_decisions`.
    #[wasm_bindgen(js_name = followDecisionsFile)]
    pub fn follow_decisions_file(&self, file: &JsValue) -> JsResult<()> {
        self.step(|it| view(file, DecisionsFile::read).map(|file| it.follow_decisions(file)))
    }

    /// Refuses a decisions file that this release cannot read, and so must not write over.
    #[wasm_bindgen(js_name = checkDecisionsFile)]
    pub fn check_decisions_file(&self, file: &JsValue) -> JsResult<()> {
        Ok(view(file, DecisionsFile::read).map(drop)?)
    }

    /// Ends a model call. `how` is `returned`, `threw`, `timeout` or `no-model`.
    pub fn answer(&self, ticket: u32, how: &str, value: &JsValue) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.answer(ticket, read_answer(how, value))?)))
    }

    /// The event for a layer function that threw or ran out of time.
    #[wasm_bindgen(js_name = layerFailed)]
    pub fn layer_failed(&self, how: &str, value: &JsValue) -> JsResult<JsValue> {
        self.step(|it| {
            Ok(to_js(&StepResult::from(it.failure("layer-error", &read_answer(how, value)))))
        })
    }

    /// See `Companion::background`.
    pub fn background(&self, layers: &JsValue) -> JsResult<String> {
        self.step(|it| Ok(it.background(&argument("layers", layers)?)))
    }

    /// See `Companion::decisions`.
    pub fn decisions(&self) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.decisions())))
    }

    /// See `Companion::pending_hints`.
    #[wasm_bindgen(js_name = pendingHints)]
    pub fn pending_hints(&self) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.pending_hints())))
    }

    /// See `Companion::summary`.
    pub fn summary(&self) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.summary())))
    }

    /// See `Companion::usage`.
    pub fn usage(&self) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.usage())))
    }

    /// See `Companion::timeout`.
    pub fn timeout(&self) -> JsResult<u32> {
        self.step(|it| Ok(it.timeout()))
    }
}

fn read<T>(name: &str, value: &JsValue, reader: impl FnOnce(Input) -> Result<T>) -> Result<T> {
    view(value, |value| reader(Input::argument(name, value)))
}

fn read_id(id: &JsValue) -> Result<String> {
    read("id", id, |it| it.words(MAX_ID_LENGTH))
}

fn read_memory(memory: &JsValue) -> Result<Option<String>> {
    read("memory", memory, |it| it.text(MAX_LAYER_LENGTH))
}

fn read_answer(how: &str, value: &JsValue) -> Answer {
    view(value, |value| match how {
        "returned" => Answer::returned(value),
        "threw" => Answer::Threw(value.head(MAX_LAYER_LENGTH).unwrap_or_default()),
        "timeout" => Answer::TimedOut,
        _ => Answer::NoModel,
    })
}
