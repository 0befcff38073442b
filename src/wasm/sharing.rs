//! The exports that keep the taps of one project in step. Each is described in the core.

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, to_js};
use super::host::view;
use super::instance::Core;
use crate::snapshot;

#[wasm_bindgen]
impl Core {
    /// Makes it one of a project's taps, and tells whether it listens to the person.
    #[wasm_bindgen(js_name = joinProject)]
    pub fn join_project(&self) -> JsResult<bool> {
        self.step(|it| {
            it.join_project();
            Ok(it.listens())
        })
    }

    /// Catches up with a stored snapshot's project.
    #[wasm_bindgen(js_name = followProject)]
    pub fn follow_project(&self, stored: &JsValue) -> JsResult<()> {
        view(stored, |stored| self.with_tap(|tap| tap.follow_project(stored)))
    }

    /// What to store in place of `stored`.
    #[wasm_bindgen(js_name = projectSnapshot)]
    pub fn project_snapshot(&self, stored: &JsValue) -> JsResult<JsValue> {
        view(stored, |stored| self.with_tap(|tap| Ok(to_js(&tap.project_snapshot(stored)?))))
    }

    /// Notes that it was stored.
    #[wasm_bindgen(js_name = projectStored)]
    pub fn project_stored(&self) -> JsResult<()> {
        self.step(|it| {
            it.project_stored();
            Ok(())
        })
    }

    /// Whether there is anything to store.
    #[wasm_bindgen(js_name = hasUnshared)]
    pub fn has_unshared(&self) -> JsResult<bool> {
        self.step(|it| Ok(it.has_unshared()))
    }

    /// Whether messages of the person's wait.
    #[wasm_bindgen(js_name = hasHeard)]
    pub fn has_heard(&self) -> JsResult<bool> {
        self.step(|it| Ok(it.has_heard()))
    }

    /// Those messages, for another tap's `hear`.
    #[wasm_bindgen(js_name = takeHeard)]
    pub fn take_heard(&self) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&snapshot::write_quotes(it.take_heard()))))
    }

    /// Takes what another tap heard.
    pub fn hear(&self, quotes: &JsValue) -> JsResult<()> {
        let quotes = view(quotes, snapshot::read_quotes)?;
        self.step(|it| {
            quotes.into_iter().for_each(|quote| it.hear(quote));
            Ok(())
        })
    }

    /// Whether `reviewQuotes` is worth reading the layers for.
    #[wasm_bindgen(js_name = isReviewDue)]
    pub fn is_review_due(&self) -> JsResult<bool> {
        self.step(|it| Ok(it.is_review_due()))
    }

    /// The outcome that replaces a new hint's, or `null`.
    pub fn withdrawal(&self) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.withdrawal())))
    }

    /// Takes over the summary and the usage in a snapshot.
    #[wasm_bindgen(js_name = adoptConversation)]
    pub fn adopt_conversation(&self, other: &JsValue) -> JsResult<()> {
        let other = view(other, snapshot::read)?;
        self.step(|it| {
            it.adopt_conversation(other.memory);
            Ok(())
        })
    }
}
