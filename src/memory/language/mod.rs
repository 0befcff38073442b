//! Reading English and Japanese prose, with no model and no dictionary.

mod lexicon;
mod likeness;
mod negation;
mod statements;
mod terms;
pub mod text;

pub use likeness::{Likeness, Relation};
pub use statements::{Statement, is_fence, list_marker, statements};
pub use terms::{Terms, WORD};
