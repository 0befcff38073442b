//! A shared [`Project`] as JavaScript holds it, and how a tap comes to work on one.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::convert::{JsResult, argument, to_js};
use super::host::view;
use super::instance::{Core, borrow};
use crate::project::Project;
use crate::project::pace::Calendar;
use crate::snapshot;
use crate::text::matching::Claim;

/// One process's copy of a stored project.
#[wasm_bindgen]
pub struct ProjectCore(Rc<RefCell<Project>>);

#[wasm_bindgen]
impl ProjectCore {
    pub fn empty() -> Self {
        Self(Rc::new(Project::shared().into()))
    }

    /// Goes on from the project in a `stored` snapshot, which may be absent.
    pub fn load(&self, stored: &JsValue) -> JsResult<()> {
        let stored = view(stored, |it| it.exists().then(|| snapshot::read(it)).transpose())?;
        Ok(borrow(&self.0)?.load(stored.map(|it| it.project).unwrap_or_default())?)
    }

    #[wasm_bindgen(js_name = countUnsaved)]
    pub fn count_unsaved(&self) -> JsResult<usize> {
        Ok(borrow(&self.0)?.count_unsaved())
    }

    /// What to store in place of `stored`, whose conversation stays as it is.
    pub fn snapshot(&self, stored: &JsValue) -> JsResult<JsValue> {
        let project = borrow(&self.0)?;
        Ok(to_js(&view(stored, |stored| snapshot::with_project(stored, project.state()))?))
    }

    pub fn commit(&self, count: usize) -> JsResult<()> {
        borrow(&self.0)?.commit(count);
        Ok(())
    }

    /// Takes in all of the project in another snapshot.
    pub fn absorb(&self, stored: &JsValue) -> JsResult<()> {
        Ok(borrow(&self.0)?.absorb(view(stored, snapshot::read)?.project)?)
    }

    /// Whether enough quotes are new for a review, however long the last hint was ago.
    #[wasm_bindgen(js_name = hasQuotesToReview)]
    pub fn has_quotes_to_review(&self) -> JsResult<bool> {
        Ok(borrow(&self.0)?.state().evidence.is_review_due())
    }

    pub fn forget(&self, key: &str) -> JsResult<()> {
        borrow(&self.0)?.forget(key);
        Ok(())
    }
}

#[wasm_bindgen]
impl Core {
    /// From now on the person's messages wait for a shared project, under the conversation's `key`.
    pub fn join(&self, key: String) -> JsResult<()> {
        self.with_tap(|tap| {
            tap.memory.join(key);
            Ok(())
        })
    }

    /// The same conversation, with a memory side that works on `project`.
    #[wasm_bindgen(js_name = inProject)]
    pub fn in_project(&self, project: &ProjectCore) -> Core {
        Core {
            tap: self.tap.clone(),
            shared: Some(project.0.clone()),
            last_edits: RefCell::default(),
        }
    }

    /// Gives `project` what the conversation decided before it had one.
    #[wasm_bindgen(js_name = bringTo)]
    pub fn bring_to(&self, project: &ProjectCore) -> JsResult<()> {
        self.with_tap(|tap| borrow(&project.0).map(|mut project| tap.bring_to(&mut project)))
    }

    /// Whether messages of the person's wait for `handOver`.
    #[wasm_bindgen(js_name = hasHeard)]
    pub fn has_heard(&self) -> JsResult<bool> {
        self.with_tap(|tap| Ok(tap.memory.has_heard()))
    }

    /// Gives `project` what the requests have brought from the person.
    #[wasm_bindgen(js_name = handOver)]
    pub fn hand_over(&self, project: &ProjectCore) -> JsResult<()> {
        self.with_tap(|tap| {
            borrow(&project.0).map(|mut it| tap.companion(Some(&mut it)).hand_over())
        })
    }

    /// Whether `reviewQuotes` is worth reading the layers for.
    #[wasm_bindgen(js_name = isReviewDue)]
    pub fn is_review_due(&self) -> JsResult<bool> {
        self.step(|it| Ok(it.is_review_due()))
    }

    /// The outcome that replaces the new hint `id`, or `null`.
    pub fn withdrawal(&self, id: &str) -> JsResult<JsValue> {
        self.step(|it| Ok(to_js(&it.withdrawal(id))))
    }

    /// Takes over the summary and the usage in a snapshot.
    #[wasm_bindgen(js_name = adoptConversation)]
    pub fn adopt_conversation(&self, other: &JsValue) -> JsResult<()> {
        let other = view(other, snapshot::read)?;
        self.with_tap(|tap| {
            tap.memory.adopt(other.conversation);
            Ok(())
        })
    }
}

/// See [`Calendar::due`].
#[wasm_bindgen(js_name = whatIsDue)]
pub fn what_is_due(calendar: &JsValue) -> JsResult<JsValue> {
    Ok(to_js(&argument::<Calendar>("calendar", calendar)?.due()))
}

/// Whether each rule only rewords the other.
#[wasm_bindgen(js_name = isSameRule)]
pub fn is_same_rule(one: &str, other: &str) -> bool {
    Claim::new(one).is_same_as(other)
}
