//! Histories that a tap has left, and that may come back.

use crate::reminder::history::{OVERLAP, align};
use crate::reminder::log::{LoggedMessage, Record};

#[derive(Clone, Default)]
pub struct Earlier {
    /// The longest history that a compaction replaced. It comes back when that is undone, or was
    /// really a sub-agent that nothing marked as one.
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
    /// The one that `new` has more in common with than with `current`, if any.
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
