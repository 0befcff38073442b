//! The steps that a host can take, in the order that they come: asking the model, taking its
//! answer, and taking the person's decision. `sharing` keeps the taps of one project in step.

mod answering;
mod asking;
mod base;
mod deciding;
mod learning;
mod sharing;

pub use base::Companion;
