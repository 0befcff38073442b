//! Reading a history: what its messages hold, and how it relates to the one before.

mod align;
mod positions;
mod relation;
mod scan;

pub use align::{Alignment, align};
pub use positions::Positions;
pub use relation::Relation;
pub use scan::{MAX_MESSAGES, Scan, Scanned};
