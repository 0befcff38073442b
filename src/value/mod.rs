//! A read-only view of the host's data, so that a history is looked at and never copied.

mod json;
mod view;

pub use view::{Kind, MAX_JSON_LENGTH, MAX_WORD_LENGTH, Source, Value, Word};
