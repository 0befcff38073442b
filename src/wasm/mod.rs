//! The exports of the wasm module, and the only place that names a JS type.
//!
//! All are synchronous and none calls back into the host's code, except through its getters.

mod check_writing;
mod checks;
mod companion;
mod convert;
pub mod host;
mod instance;
mod learn;
mod memory_edit;
mod project;
mod reminders;
mod secret_rules;
mod timeline;

pub use companion::on_summary_refreshed;
pub use instance::Core;
pub use reminders::{on_pre_llm_request, on_tool_call};
