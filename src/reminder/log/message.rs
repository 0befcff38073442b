//! What the log keeps of a message.

use crate::fingerprint::Fingerprint;

#[derive(Clone, Copy, Debug, Default)]
pub struct LoggedMessage {
    pub fingerprint: Fingerprint,
    /// The fingerprint that a reply with words and calls has once a host has pruned the calls.
    pub without_calls: Option<Fingerprint>,
    /// The calls of a reply, or the results of an input.
    pub tools: u32,
    /// It is a reply whose call ids no other reply has.
    pub has_unique_id: bool,
    pub is_reply: bool,
    /// It belongs to the reply before it, if there is one.
    pub is_item: bool,
    pub from_person: bool,
    /// It is a reply that waits for the report of a sub-agent.
    pub calls_sub_agent: bool,
    /// On an input: text has no place in it. On a reply: the provider takes only results next.
    pub blocks_text: bool,
    /// The host marks it as the summary of a compaction.
    pub is_summary: bool,
    /// It followed the unchanged start of a compacted history.
    pub came_with_compaction: bool,
    /// The request before it is not ours to count or to add to.
    pub is_uncounted: bool,
}

impl LoggedMessage {
    /// Each fingerprint that it may come back with.
    pub fn fingerprints(&self) -> impl Iterator<Item = Fingerprint> + use<> {
        [self.fingerprint].into_iter().chain(self.without_calls)
    }

    /// Whether the two are one message, seen twice.
    pub fn is(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }

    /// Whether the two are the same messages in the same order.
    pub fn are_same(some: &[Self], others: &[Self]) -> bool {
        some.len() == others.len() && some.iter().zip(others).all(|(one, other)| one.is(other))
    }
}
