//! The way in for a coding agent, whose hooks and transcripts tell of events and show no request.
//!
//! Each event is read as a `Fact`, which holds no more than later decisions need and is all that a
//! hook stores. A `Timeline` takes the facts in order.

mod fact;
mod timeline;

pub use fact::{Fact, IdleSteps, Step};
pub(crate) use timeline::Marks;
pub use timeline::{Answer, Timeline};
