//! What is remembered from one request to the next, and so goes into a snapshot.

use super::Earlier;
use crate::fingerprint::Fingerprint;
use crate::reminder::log::{Entry, Record};
use crate::reminder::policy::Counters;

/// A request that follows one of this many earlier replies is known to be late.
const EARLIER_REPLIES: usize = 8;

/// What is remembered of the last requests beside their messages.
#[derive(Clone, Default)]
pub struct Notes {
    /// Where the provider holds the history: the reply that the last request followed.
    pub follows_reply: Option<Fingerprint>,
    /// And those that the requests before it followed.
    pub earlier_replies: Vec<Fingerprint>,
    /// The system messages of the last history that was read whole.
    pub instructions: Fingerprint,
    /// The host has called `compacted()`, and no such history has come yet.
    pub awaits_compaction: bool,
    /// The host has reported a call of a sub-agent, which a history at the provider will not show.
    pub awaits_sub_agent: bool,
}

impl Notes {
    pub fn take_request(&mut self, follows_reply: Option<Fingerprint>, instructions: Fingerprint) {
        let last = std::mem::replace(&mut self.follows_reply, follows_reply);
        if last != follows_reply && follows_reply.is_some() {
            // The default stands for a reply whose id the host does not know.
            self.earlier_replies.splice(..0, last.filter(|last| *last != Fingerprint::default()));
            self.earlier_replies.truncate(EARLIER_REPLIES);
        }
        (self.instructions, self.awaits_sub_agent) = (instructions, false);
    }
}

/// The task side of a snapshot.
#[derive(Default)]
pub struct Saved {
    pub(crate) rules: u32,
    pub(crate) record: Record,
    /// Used in ephemeral mode, where they do not follow from the record.
    pub(crate) counters: Counters,
    pub(crate) inbox: Vec<Entry>,
    pub(crate) earlier: Earlier,
    pub(crate) notes: Notes,
}

impl Saved {
    /// The current history and the earlier ones.
    pub(crate) fn records(&mut self) -> impl Iterator<Item = &mut Record> {
        [&mut self.record].into_iter().chain(self.earlier.records())
    }
}
