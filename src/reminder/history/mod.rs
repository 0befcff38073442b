//! Reading a history: what its messages hold, and how it relates to the one before.

mod relation;
mod scan;

pub use relation::{Alignment, Clues, Compaction, OVERLAP, Relation, align};
pub use scan::{MAX_MESSAGES, Positions, Scan, Scanned, is_unique};
