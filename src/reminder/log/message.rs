//! What the log keeps of a message.

use crate::fingerprint::Fingerprint;

#[derive(Clone, Copy, Debug, Default)]
pub struct LoggedMessage {
    pub fingerprint: Fingerprint,
    /// The calls of a reply, or the results of an input.
    pub tools: u32,
    pub is_reply: bool,
    /// It belongs to the reply before it, if there is one.
    pub is_item: bool,
    pub from_person: bool,
    /// On an input: text has no place in it. On a reply: the provider takes only results next.
    pub blocks_text: bool,
    /// The request before it is not ours to count or to add to.
    pub is_uncounted: bool,
}

impl LoggedMessage {
    /// Whether the two are one message, seen twice.
    pub fn is(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}
