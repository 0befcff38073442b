//! Checks: seeing from an agent's actions alone that it is breaking a rule.
//!
//! 1. `tools` reads a call as actions, with `shell` for commands and `place` for paths.
//! 2. A `sighting` records which patterns of each `check` those actions match. Nothing else is
//!    kept of a call.
//! 3. The `watch` takes sightings in order, and says what is broken and when to speak.
//!
//! A hook and the library go through `checker`, and old conversations through `audit`.

mod action;
mod audit;
mod check;
mod checker;
mod command;
mod history;
mod place;
mod shell;
pub(crate) mod sighting;
mod tools;
pub(crate) mod watch;
mod wording;
pub mod writing;

pub use audit::{Audit, Report, Usual};
pub use check::{Check, read_checks};
pub use checker::{Answer, Checker, Verdict};
