//! Keeping the log in step with the host's history through growth, rewinds, slides and compactions.

mod append;
mod compaction;
mod earlier;
mod follower;
mod locate;
mod saved;

pub use append::News;
pub use earlier::Earlier;
pub use follower::Follower;
pub use saved::{Notes, Saved};
