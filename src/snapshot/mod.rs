//! What hosts store, in each format that was released. The latest is written, and all are read.

pub(crate) mod checks;
mod formats;
mod frozen;
pub(crate) mod journal;
pub(crate) mod notes;
mod v1;
mod v2;
mod v3;

pub(crate) use formats::write;
pub use formats::{Contents, read, with_project};
pub(crate) use v1::Migration;
