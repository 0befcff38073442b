//! The exports of the wasm module, and the only place that names a JS type.
//!
//! All are synchronous and none calls back into the host's code, except through its getters.

pub(crate) mod companion;
mod convert;
pub mod host;
mod instance;
mod reminders;

use convert::{JsResult, to_js};
pub use instance::Core;
pub use reminders::{on_pre_llm_request, on_tool_call};

/// Unicode's compatibility form, from the engine's tables.
pub fn nfkc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFKC").into()
}
