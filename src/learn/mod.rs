//! Finding the rules that a person repeats across a project's conversations.
//!
//! A [`Learner`] takes the person's words from each transcript, hands out prompts, checks the
//! replies against those words, and puts what recurs among the project's pending suggestions.
//! Its notes are all that it needs to carry on in another run.

mod checking;
mod known;
mod learner;
mod listing;
pub(crate) mod notes;
mod passages;
mod prompt;
mod reading;
mod repeats;

pub use known::{Hearing, Known, Repeat, said_again};
pub use learner::{Learner, Listing, Plan};
pub use listing::Dates;
