//! The exports of the wasm module, and the only place that names a JS type.
//!
//! All are synchronous and none calls back into the host's code, except through its getters.

pub(crate) mod companion;
pub mod host;
mod request;
mod text;
mod words;

use std::cell::RefCell;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use self::host::view;
use self::request::Blocks;
use crate::error::{Code, Error, Result};
use crate::reminder::Output;
use crate::tap::Tap;
use crate::tasks::Status;
use crate::value::Value;

type JsResult<T> = std::result::Result<T, JsValue>;

/// The state of one tap.
#[wasm_bindgen]
pub struct Core {
    tap: RefCell<Tap>,
    blocks: RefCell<Blocks>,
}

/// The array to send in place of `messages`.
#[wasm_bindgen(js_name = onPreLlmRequest)]
pub fn on_pre_llm_request(core: &Core, messages: &JsValue, context: &JsValue) -> JsResult<JsValue> {
    core.request(messages, context, |tap, messages, context| {
        tap.on_pre_llm_request(messages, context).map(Some)
    })
}

/// The array that sends a stopping agent on, or `null`.
#[wasm_bindgen(js_name = onStop)]
pub fn on_stop(core: &Core, messages: &JsValue, context: &JsValue) -> JsResult<JsValue> {
    core.request(messages, context, |tap, messages, context| tap.on_stop(messages, context))
}

/// Takes task calls that the history does not show.
#[wasm_bindgen(js_name = onToolCall)]
pub fn on_tool_call(core: &Core, seen: &JsValue, context: &JsValue) -> JsResult<()> {
    core.with_tap(|tap| view(seen, |seen| view(context, |context| tap.on_tool_call(seen, context))))
}

#[wasm_bindgen]
impl Core {
    /// Checks the options, and restores the snapshot among them.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue) -> JsResult<Core> {
        let tap = view(options, Tap::new)?;
        Ok(Self { tap: tap.into(), blocks: RefCell::default() })
    }

    /// The tasks, with their public fields.
    pub fn tasks(&self) -> JsResult<JsValue> {
        #[derive(Serialize)]
        struct Public {
            id: String,
            subject: String,
            status: Status,
        }
        let tasks = self.with_tap(|tap| Ok(tap.tracker.tasks()))?.into_iter();
        let public =
            tasks.map(|task| Public { id: task.id, subject: task.subject, status: task.status });
        Ok(to_js(&public.collect::<Vec<_>>()))
    }

    /// Takes the list in the host's own store.
    #[wasm_bindgen(js_name = setTasks)]
    pub fn set_tasks(&self, list: &JsValue) -> JsResult<()> {
        self.with_tap(|tap| view(list, |list| tap.tracker.set_tasks(list)))
    }

    /// Takes the host's own reminder.
    pub fn remind(&self, text: &JsValue) -> JsResult<()> {
        self.with_tap(|tap| view(text, |text| tap.tracker.remind(text)))
    }

    /// Runs one of the built-in task tools.
    #[wasm_bindgen(js_name = runTaskTool)]
    pub fn run_task_tool(
        &self,
        name: &JsValue,
        input: &JsValue,
        options: &JsValue,
    ) -> JsResult<String> {
        self.with_tap(|tap| {
            view(name, |name| {
                view(input, |input| {
                    view(options, |options| tap.tracker.run_tool(name, input, options))
                })
            })
        })
    }

    /// Where the counters stand.
    pub fn status(&self) -> JsResult<JsValue> {
        self.with_tap(|tap| Ok(to_js(&tap.tracker.standing())))
    }

    /// The snapshot, as plain JSON.
    pub fn snapshot(&self) -> JsResult<JsValue> {
        self.with_tap(|tap| Ok(to_js(&tap.snapshot())))
    }

    /// The reminder events since the last call, or undefined if there are none.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&self) -> JsValue {
        let events =
            self.tap.try_borrow_mut().map(|mut tap| tap.tracker.take_events()).unwrap_or_default();
        if events.is_empty() { JsValue::UNDEFINED } else { to_js(&events) }
    }
}

impl Core {
    /// Runs `work` on the tap, unless a getter has called back in while it is being worked on.
    pub(crate) fn with_tap<T>(&self, work: impl FnOnce(&mut Tap) -> Result<T>) -> JsResult<T> {
        let busy =
            |_| Code::Busy.error("the tap was called again from a getter of its own argument");
        Ok(work(&mut *self.tap.try_borrow_mut().map_err(busy)?)?)
    }

    fn request(
        &self,
        original: &JsValue,
        context: &JsValue,
        hook: for<'a> fn(&mut Tap, Value<'a>, Value<'_>) -> Result<Option<Output<'a>>>,
    ) -> JsResult<JsValue> {
        self.with_tap(|tap| {
            view(original, |messages| {
                // The context is lent inside, since the output refers to slots that are taken here.
                view(context, |context| {
                    let Some(output) = hook(tap, messages, context)? else {
                        return Ok(JsValue::NULL);
                    };
                    let request = self.blocks.borrow_mut().apply(&output, messages, original);
                    request.ok_or_else(|| {
                        Code::InvalidInput.error("messages throws when it is copied")
                    })
                })
            })
        })
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let js_error = js_sys::Error::new(&error.message);
        // Setting a field of a new error cannot fail.
        drop(js_sys::Reflect::set(&js_error, &"code".into(), &error.code.name().into()));
        js_error.into()
    }
}

/// Plain JS data, as `JSON.parse` would give it.
pub(crate) fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

/// Unicode's compatibility form, from the engine's tables.
pub fn nfkc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFKC").into()
}
