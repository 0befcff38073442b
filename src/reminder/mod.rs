//! Task reminders: when one is due, what it says, and the record that keeps the wire append-only.
//!
//! A [`scan`] turns new messages into steps and facts. The [`ledger`] keeps those, and everything
//! else (tasks, counters, each reminder sent) is a fold over them by [`progress`]. A restart, a
//! rewind and a restore all run that same fold, which is why they agree byte for byte.

mod align;
mod cadence;
mod context;
mod event;
mod fact;
mod feed;
mod history;
mod inbox;
mod layout;
mod ledger;
mod options;
mod output;
mod progress;
mod relation;
mod report;
mod scan;
mod step;
mod stop;
mod tracker;
mod wording;

pub use context::Context;
pub use event::Event;
pub use feed::News;
pub use history::Saved;
pub use options::{Mode, Options};
pub use output::{Addition, Output, Place};
pub use scan::MAX_MESSAGES;
pub use tracker::{Standing, Tracker};
