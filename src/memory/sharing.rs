//! What a tap of a shared project knows beside its state. No snapshot keeps it.

use crate::project::{Project, Quote};

#[derive(Default)]
pub struct Sharing {
    pub is_joined: bool,
    /// The project as it was last read or written.
    pub last_stored: Option<Box<Project>>,
    /// The person's messages, not masked yet: that can wait until the request is out.
    pub heard: Vec<Quote>,
    /// The id of a hint that is not shown before it is stored.
    pub unshown: Option<String>,
    pub was_withdrawn: bool,
}
