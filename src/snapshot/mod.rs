//! What hosts store, in each format that was released. The latest is written, and all are read.

mod formats;
mod frozen;
pub mod v1;
mod v2;

pub use formats::{Contents, read, read_quotes, write, write_quotes};
