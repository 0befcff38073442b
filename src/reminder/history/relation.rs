//! What a history is to the one before it.

use super::align::{Alignment, align};
use super::compaction::Parting;
use crate::reminder::log::LoggedMessage;

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// It goes on. Only its end was read, and this many messages of that are known.
    Longer(usize),
    /// The same history: longer, rewound, branched or slid.
    Aligned(Alignment),
    /// Messages were taken out. The first history that a tap sees counts as one too.
    Compacted(Compaction),
    /// Only what the provider does not hold yet.
    Increment,
}

#[derive(Clone, Copy, Debug)]
pub struct Compaction {
    /// How many messages at the start are as they were.
    pub head: usize,
    /// Without one, the host has only pruned.
    pub has_summary: bool,
}

/// What is known beside the messages.
#[derive(Clone, Copy)]
pub struct Clues {
    /// The host called `compacted()`.
    pub was_compacted: bool,
    /// The host knows that the conversation has not gone back.
    pub is_no_rewind: bool,
    /// The system messages have changed, and some hosts put their summary there.
    pub has_new_instructions: bool,
}

impl Relation {
    /// For a whole history.
    pub fn of(new: &[LoggedMessage], old: &[LoggedMessage], clues: Clues) -> Self {
        let Some(at) = align(old, new) else {
            // No provider takes results without their calls unless it holds those itself.
            let only_results = new.first().is_some_and(|first| first.tools > 0)
                && !new.iter().any(|message| message.is_reply);
            let compaction = Compaction { head: 0, has_summary: true };
            return if only_results { Self::Increment } else { Self::Compacted(compaction) };
        };
        if at == (Alignment { dropped: 0, shared: old.len() }) {
            return Self::Aligned(at);
        }
        let parting = Parting::new(old, new, at);
        let is_summarised = clues.was_compacted
            || (clues.has_new_instructions && parting.is_back_at_last_summary());
        let goes_back = at.dropped + at.shared < old.len();
        if !(is_summarised || parting.is_compaction() || (clues.is_no_rewind && goes_back)) {
            return Self::Aligned(at);
        }
        Self::Compacted(Compaction {
            head: if at.dropped == 0 { at.shared } else { 0 },
            has_summary: is_summarised || at.dropped > 0 || parting.has_summary(),
        })
    }

    /// For the new items of a history that the provider holds.
    pub fn of_increment(
        new: &[LoggedMessage],
        old: &[LoggedMessage],
        follows_same_reply: bool,
    ) -> Self {
        if follows_same_reply && LoggedMessage::are_same(new, old) {
            Self::Aligned(Alignment { dropped: 0, shared: new.len() })
        } else {
            Self::Increment
        }
    }
}
