//! Reading English and Japanese prose, with no model and no dictionary.

mod lexicon;
mod likeness;
pub mod markdown;
pub mod matching;
mod negation;
pub mod outline;
mod pattern;
mod plain;
pub mod reply;
pub mod restating;
pub mod secrets;
mod statements;
mod terms;
mod words;

pub use likeness::{Likeness, Relation};
pub use markdown::{is_fence, list_marker, words_of};
pub use pattern::Pattern;
pub use plain::{
    Script, folded, head, is_japanese, is_line_end, length, letters, lines, one_line, tail,
    without_colours,
};
pub use statements::{Statement, statements};
pub use terms::Terms;
pub use words::WORD;
