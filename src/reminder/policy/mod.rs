//! When a reminder is due, what it says, and whether an agent may stop.

mod chosen;
mod counters;
mod rules;
mod settings;
mod stop;
mod stop_cancels;
mod stop_waits;
mod v1;

pub use chosen::Policy;
pub use counters::{Counters, Due};
pub use settings::{MAX_TEXT, Options, Settings};
pub use stop::Stop;
