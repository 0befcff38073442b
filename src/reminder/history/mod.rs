//! Reading a history: what its messages hold, and how it relates to the one before.

mod align;
mod compaction;
mod positions;
mod relation;
mod scan;

pub use align::{Alignment, OVERLAP, align};
pub use positions::Positions;
pub use relation::{Clues, Compaction, Relation};
pub use scan::{MAX_MESSAGES, Scan, Scanned, is_unique};
