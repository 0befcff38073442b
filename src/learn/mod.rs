//! Finding the rules that a person repeats across a project's conversations.
//!
//! A [`Learner`] takes the person's words from each transcript, hands out prompts, checks the
//! replies against those words, and puts what recurs among the project's pending suggestions.
//! Its [`Notes`] are all that it needs to carry on in another run.

mod candidate;
mod checking;
mod decided;
mod learner;
mod listing;
mod notes;
mod passages;
mod prompt;
mod reading;
mod repeats;
mod reply;

pub use learner::{Learner, Plan};
pub use listing::Listing;
pub use notes::Notes;
