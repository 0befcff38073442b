//! Reading English and Japanese prose, with no model and no dictionary.

mod lexicon;
mod likeness;
pub mod markdown;
mod negation;
pub mod outline;
mod pattern;
mod statements;
mod terms;
pub mod text;
mod words;

pub use likeness::{Likeness, Relation};
pub use markdown::{is_fence, list_marker, words_of};
pub use pattern::Pattern;
pub use statements::{Statement, statements};
pub use terms::Terms;
pub use words::WORD;
