//! The core of shouldertap: every counter and every decision, with no IO, clock or JS type.

// A panic would abort the wasm instance that all of a server's conversations share.
#![cfg_attr(
    not(test),
    deny(
        clippy::expect_used,
        clippy::indexing_slicing,
        clippy::panic,
        clippy::string_slice,
        clippy::unwrap_used
    )
)]

pub mod checks;
pub mod error;
pub mod events;
pub mod fingerprint;
pub mod format;
pub mod input;
pub mod learn;
pub mod memory;
mod phrases;
pub mod project;
pub mod reminder;
pub mod snapshot;
pub mod tag;
pub mod tap;
pub mod tasks;
mod text;
pub mod value;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
