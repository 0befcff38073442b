//! The exports for checks.

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use super::host::view;
use super::instance::Core;
use crate::checks;
use crate::input::Input;

/// Throws if `list` is no list of checks.
#[wasm_bindgen(js_name = validateChecks)]
pub fn validate_checks(list: &JsValue) -> JsResult<()> {
    Ok(view(list, checks::read_checks).map(drop)?)
}

#[wasm_bindgen]
impl Core {
    /// What to do about a call before it runs, or `null`.
    #[wasm_bindgen(js_name = checkToolCall)]
    pub fn check_tool_call(&self, call: &JsValue) -> JsResult<JsValue> {
        view(call, |call| self.with_tap(|tap| Ok(to_js(&tap.check_tool_call(call)?))))
    }
}

/// The checks of a coding agent's conversation.
#[wasm_bindgen]
pub struct Checker(checks::Checker);

#[wasm_bindgen]
impl Checker {
    /// Goes on from `checkpoint`, if there is one. `list` is JSON text: every hook reads it whole,
    /// and that is quicker than asking for each field.
    #[wasm_bindgen(constructor)]
    pub fn new(list: &str, roots: Vec<String>, checkpoint: &JsValue) -> JsResult<Checker> {
        let list: serde_json::Value = serde_json::from_str(list).unwrap_or_default();
        let mut checker = checks::Checker::new((&list).into(), &roots)?;
        view(checkpoint, |checkpoint| checker.restore(checkpoint))?;
        Ok(Self(checker))
    }

    /// The facts to store for `events`.
    pub fn read(&self, events: &JsValue) -> JsValue {
        view(events, |events| to_js(&self.0.read(events)))
    }

    /// Takes the stored lines, one for each hook, and gives the last hook's answer.
    pub fn take(&mut self, lines: &JsValue) -> JsValue {
        view(lines, |lines| to_js(&self.0.take(lines)))
    }

    /// All that a new checker needs to go on from here.
    pub fn checkpoint(&self) -> JsValue {
        to_js(&self.0.checkpoint())
    }
}

/// Checks, run over conversations that have ended.
#[wasm_bindgen]
pub struct AuditCore(checks::Audit);

#[wasm_bindgen]
impl AuditCore {
    /// An audit of no conversation yet.
    #[wasm_bindgen(constructor)]
    pub fn new(list: &JsValue) -> JsResult<AuditCore> {
        Ok(Self(view(list, checks::Audit::new)?))
    }

    /// Takes one conversation.
    pub fn add(&mut self, file: &str, roots: Vec<String>, events: &JsValue) {
        view(events, |events| self.0.add(file, &roots, events));
    }

    /// A report for each check, counted from its time in `since`.
    pub fn report(&self, since: &JsValue) -> JsResult<JsValue> {
        let since: Vec<_> = view(since, |since| Input::argument("since", since).parse())?;
        Ok(to_js(&self.0.report(&since)))
    }

    /// What the agents did most.
    pub fn usual(&self) -> JsValue {
        to_js(&self.0.usual())
    }
}
