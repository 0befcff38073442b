//! The task side's exports.

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use super::host::{view, view_all};
use super::instance::Core;
use crate::format::{self, Message, Role};

/// The array to send in place of `messages`.
#[wasm_bindgen(js_name = onPreLlmRequest)]
pub fn on_pre_llm_request(core: &Core, messages: &JsValue, context: &JsValue) -> JsResult<JsValue> {
    let edits = view_all([messages, context], |[messages, context]| {
        core.with_tap(|tap| tap.on_pre_llm_request(messages, context))
    });
    core.edited(messages, edits?)
}

/// The array that sends a stopping agent on, or `null`.
#[wasm_bindgen(js_name = onStop)]
pub fn on_stop(core: &Core, messages: &JsValue, context: &JsValue) -> JsResult<JsValue> {
    let edits = view_all([messages, context], |[messages, context]| {
        core.with_tap(|tap| tap.on_stop(messages, context))
    });
    edits?.map_or(Ok(JsValue::NULL), |edits| core.edited(messages, edits))
}

/// Takes task calls that the history does not show.
#[wasm_bindgen(js_name = onToolCall)]
pub fn on_tool_call(core: &Core, seen: &JsValue, context: &JsValue) -> JsResult<()> {
    view_all([seen, context], |[seen, context]| {
        core.with_tap(|tap| tap.on_tool_call(seen, context))
    })
}

/// `reply`, `prompt` (the person's), `hint` or `other`; or undefined if it is no message.
#[wasm_bindgen(js_name = kindOfMessage)]
pub fn kind_of_message(message: &JsValue) -> Option<String> {
    view(message, |message| {
        let reading = format::read(&Message::new(message));
        let kind = match reading.role {
            Role::Unknown => return None,
            Role::Hint => "hint",
            Role::Reply | Role::ReplyItem => "reply",
            Role::Input if reading.from_person && reading.results.is_empty() => "prompt",
            Role::Input | Role::Aside => "other",
        };
        Some(kind.into())
    })
}

#[wasm_bindgen]
impl Core {
    /// The tasks, with their public fields.
    pub fn tasks(&self) -> JsResult<JsValue> {
        self.with_tap(|tap| Ok(to_js(&tap.tracker.tasks())))
    }

    /// Takes the list in the host's own store.
    #[wasm_bindgen(js_name = setTasks)]
    pub fn set_tasks(&self, list: &JsValue) -> JsResult<()> {
        view(list, |list| self.with_tap(|tap| tap.tracker.set_tasks(list)))
    }

    /// Takes the host's own reminder.
    pub fn remind(&self, text: &JsValue) -> JsResult<()> {
        view(text, |text| self.with_tap(|tap| tap.tracker.remind(text)))
    }

    /// Takes the next history that does not go on from the last for a compaction.
    pub fn compacted(&self) -> JsResult<()> {
        self.with_tap(|tap| {
            tap.tracker.compacted();
            Ok(())
        })
    }

    /// Runs one of the built-in task tools.
    #[wasm_bindgen(js_name = runTaskTool)]
    pub fn run_task_tool(
        &self,
        name: &JsValue,
        input: &JsValue,
        options: &JsValue,
    ) -> JsResult<String> {
        view_all([name, input, options], |[name, input, options]| {
            self.with_tap(|tap| tap.tracker.run_tool(name, input, options))
        })
    }

    /// Where the counters stand.
    pub fn status(&self) -> JsResult<JsValue> {
        self.with_tap(|tap| Ok(to_js(&tap.tracker.standing())))
    }

    /// The reminder events since the last call, or undefined if there are none.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&self) -> JsValue {
        let events = self.with_tap(|tap| Ok(tap.tracker.take_events())).unwrap_or_default();
        if events.is_empty() { JsValue::UNDEFINED } else { to_js(&events) }
    }
}
