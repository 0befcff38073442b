//! Task reminders. A request flows one way, through `tracker`:
//!
//! 1. `history` reads the messages that are new, and tells how they relate to the last request.
//! 2. `follow` enters them in the `log`. Tasks, counters and sent reminders are a fold over it.
//!    A restart, a rewind and a restore all run the same fold, which is why they agree byte for byte.
//! 3. `decide` asks the `policy` whether a reminder is due, or whether an agent may stop.
//! 4. `edits` tells the host where each reminder goes.

mod context;
mod decide;
mod edits;
mod event;
pub(crate) mod follow;
pub(crate) mod history;
pub(crate) mod log;
pub(crate) mod policy;
mod report;
mod said;
mod tracker;

pub use context::Context;
pub use edits::{Action, Edit};
pub use event::Event;
pub use follow::{News, Saved};
pub use said::Said;
pub use tracker::{Standing, Tracker};
