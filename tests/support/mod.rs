//! What the native scenario tests share. A test binary takes it with `mod support;`, or from a
//! folder with `#[path = "../support/mod.rs"] mod support;`.
//!
//! ```ignore
//! for format in FORMATS {
//!     let mut chat = Conversation::new(format, json!({ "reminders": { "after": 3 } }));
//!     assert_eq!(chat.write(OPEN).idle(4), [3], "{format}");
//!     assert_eq!(chat.request(), chat.fresh());
//! }
//! ```

// Each test binary uses only some of these.
#![allow(dead_code, unused_imports)]

mod assertions;
mod call;
mod conversation;
mod edits;
mod formats;
mod taps;

pub use assertions::{assert_in_order, assert_refused};
pub use call::{Call, OPEN, call, read_file, task_create, todo_write};
pub use conversation::{Conversation, MODES};
pub use edits::{apply_edits, blocks_in};
/// A seeded source of choices, so that a failure can be run again: `Rng::with_seed(seed)`.
pub use fastrand::Rng;
pub use formats::*;
pub use serde_json::{Value as Json, json};
pub use taps::{new_tap, send};
