//! The steps that a host can take, in the order that they come: asking the model, taking its
//! answer, and taking the person's decision.

mod answering;
mod asking;
mod base;
mod deciding;

pub use base::Companion;
