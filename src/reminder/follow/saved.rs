//! What is remembered from one request to the next, and so goes into a snapshot.

use crate::fingerprint::Fingerprint;
use crate::reminder::history::{OVERLAP, align};
use crate::reminder::log::{Entry, LoggedMessage, Record};
use crate::reminder::policy::Counters;

/// A request that follows one of this many earlier replies is known to be late.
const EARLIER_REPLIES: usize = 8;

/// What is remembered of the last requests beside their messages.
#[derive(Clone, Default)]
pub struct Notes {
    /// Where the provider holds the history: the reply that the last request followed.
    pub follows_reply: Option<Fingerprint>,
    /// The replies that the requests before the last one followed.
    pub earlier_replies: Vec<Fingerprint>,
    /// The system messages of the last history that was read whole.
    pub instructions: Fingerprint,
    /// The host has called `compacted()`, and the compacted history has not come yet.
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
    pub(crate) timing_version: u32,
    pub(crate) record: Record,
    /// Only ephemeral mode reads these, because its counters do not follow from the record.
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

/// Histories that a tap has left, and that may come back.
#[derive(Clone, Default)]
pub struct Earlier {
    /// The longest history that a compaction replaced. It comes back when the compaction is undone,
    /// or was really the request of a sub-agent that nothing marked as one.
    pub replaced: Option<Record>,
    /// The history before a rewind, until the conversation goes on. It comes back when the rewind
    /// was only an older request that arrived late.
    pub rewound: Option<Record>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Which {
    Replaced,
    Rewound,
}

impl Earlier {
    /// The earlier history that `new` has more in common with than with `current`, if any.
    pub fn find(
        &self,
        new: &[LoggedMessage],
        current: &[LoggedMessage],
    ) -> Option<(Which, &Record)> {
        let start_shared_with = |record: &Record| {
            align(&record.messages, new).filter(|at| at.dropped == 0).map_or(0, |at| at.shared)
        };
        if let Some(rewound) = &self.rewound
            && start_shared_with(rewound) == rewound.messages.len()
        {
            return Some((Which::Rewound, rewound));
        }
        let replaced = self.replaced.as_ref()?;
        let (shared, shared_now) =
            (start_shared_with(replaced), align(current, new).map_or(0, |at| at.shared));
        let is_closer = shared > shared_now && shared >= OVERLAP.min(replaced.messages.len());
        // A rewind into the messages that a compaction kept at the start goes back before it.
        let is_before_compaction = shared == new.len()
            && shared == shared_now
            && current.iter().take(shared).all(|message| !message.came_with_compaction)
            && current.get(shared).is_some_and(|next| next.came_with_compaction);
        (is_closer || is_before_compaction).then_some((Which::Replaced, replaced))
    }

    /// Keeps a history that a compaction replaced, unless a longer one is kept.
    pub fn keep_replaced(&mut self, record: Record) {
        if record.messages.len() > self.replaced.as_ref().map_or(0, |kept| kept.messages.len()) {
            self.replaced = Some(record);
        }
    }

    pub fn records(&mut self) -> impl Iterator<Item = &mut Record> {
        self.replaced.iter_mut().chain(&mut self.rewound)
    }
}
