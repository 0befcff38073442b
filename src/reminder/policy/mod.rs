//! When a reminder is due, what it says, and whether an agent may stop.

mod chosen;
mod cooldown;
mod counters;
mod due;
mod rules;
mod settings;
mod stop;
mod stop_cancels;
mod stop_waits;
mod v1;
mod v2;
mod wording;

pub use chosen::Policy;
pub use counters::Counters;
pub use due::Due;
pub use settings::{MAX_TEXT, Options, Settings};
pub use stop::{Ending, STOP_TEXT, Stop};
pub use stop_cancels::{calls_off, marks_interruption};
pub use stop_waits::waits;
