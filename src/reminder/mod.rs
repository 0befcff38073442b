//! Task reminders. A request flows one way, through `tracker`:
//!
//! 1. `history` reads the messages that are new, and tells how they relate to the last request.
//! 2. `log` keeps what they held. Tasks, counters and each reminder sent are a fold over it. A
//!    restart, a rewind and a restore all run that same fold, which is why they agree byte for byte.
//! 3. `policy` decides when a reminder is due, what it says, and whether an agent may stop.
//! 4. `edits` tells the host where each reminder goes.

mod append;
mod compaction;
mod context;
pub(crate) mod earlier;
mod edits;
mod event;
pub(crate) mod follower;
pub(crate) mod history;
pub(crate) mod log;
pub(crate) mod policy;
mod report;
mod said;
mod tracker;

pub use append::News;
pub use context::Context;
pub use edits::{Action, Edit};
pub use event::Event;
pub use follower::Saved;
pub use said::Said;
pub use tracker::{Standing, Tracker};
