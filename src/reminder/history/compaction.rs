//! Whether a history that parts from the one before was compacted, or only went back.
//!
//! A rewind is the old history up to some point, then nothing or messages that a conversation could
//! have gone on with. Each sign here is something that a rewind cannot show.

use rustc_hash::FxHashMap;

use super::Alignment;
use super::align::OVERLAP;
use crate::fingerprint::Fingerprint;
use crate::reminder::log::LoggedMessage;

/// Where two histories part.
pub struct Parting<'a> {
    /// The messages that both have.
    shared: &'a [LoggedMessage],
    /// What came after those before, and what does now.
    old: &'a [LoggedMessage],
    new: &'a [LoggedMessage],
    /// Older messages than the shared ones are gone.
    has_slid: bool,
    /// The latest place in `old` of each message, and of the words of each reply that made calls.
    places: FxHashMap<Fingerprint, usize>,
}

impl<'a> Parting<'a> {
    pub fn new(old: &'a [LoggedMessage], new: &'a [LoggedMessage], at: Alignment) -> Self {
        let old = old.get(at.dropped..).unwrap_or_default();
        let (shared, old) = old.split_at_checked(at.shared).unwrap_or_default();
        let known_by =
            |(place, it): (usize, &LoggedMessage)| it.fingerprints().map(move |it| (it, place));
        Self {
            shared,
            old,
            new: new.get(at.shared..).unwrap_or_default(),
            has_slid: at.dropped > 0,
            places: old.iter().enumerate().flat_map(known_by).collect(),
        }
    }

    /// Whether messages were taken out, with or without a summary in their place.
    pub fn is_compaction(&self) -> bool {
        self.has_marked_summary()
            || self.replies_are_gone()
            || self.replaces_a_summary()
            || self.calls_are_pruned()
            || self.has_gap()
    }

    /// Whether a compaction put words in, rather than only taking messages out.
    pub fn has_summary(&self) -> bool {
        let mut inputs = self.new.iter().take_while(|message| !message.is_reply);
        self.has_marked_summary() || inputs.any(|it| it.tools == 0 && self.place_of(it).is_none())
    }

    /// Whether it went back to where the last compaction left it, before any reply.
    pub fn is_back_at_last_summary(&self) -> bool {
        self.shared.iter().all(|it| it.came_with_compaction && !it.is_reply) && self.new.is_empty()
    }

    fn has_marked_summary(&self) -> bool {
        self.new.iter().any(|message| message.is_summary && self.place_of(message).is_none())
    }

    /// Only the person's messages stay, and the reply that they had is not the next thing.
    fn replies_are_gone(&self) -> bool {
        let is_next_an_input = self.new.first().is_some_and(|next| !next.is_reply);
        let was_answered = self.old.first().is_some_and(|next| next.is_reply);
        self.shared.iter().all(|message| message.from_person)
            && if self.has_slid {
                is_next_an_input || self.new.is_empty()
            } else {
                is_next_an_input && was_answered
            }
    }

    /// Hosts open each summary with the same fixed line, so two differ only after it.
    fn replaces_a_summary(&self) -> bool {
        !self.new.is_empty() && self.old.first().is_some_and(|next| next.came_with_compaction)
    }

    /// A reply has kept its words and lost its calls, so that no result follows it.
    fn calls_are_pruned(&self) -> bool {
        let is_whole_reply = |message: &LoggedMessage| message.is_reply && !message.is_item;
        let lost_its_calls = (self.old.first().zip(self.new.first()))
            .is_some_and(|(old, new)| old.without_calls == Some(new.fingerprint));
        // A summary in the model's voice leaves two replies in a row as well.
        lost_its_calls
            || !self.old.is_empty()
                && self.new.first_chunk::<2>().is_some_and(|two| two.iter().all(is_whole_reply))
    }

    /// Old messages follow a gap. A branch can repeat words such as "continue" or "Done.", and
    /// calls whose ids start anew in each reply, so where one could have gone on, more is needed.
    fn has_gap(&self) -> bool {
        let could_go_on = (self.old.first().zip(self.new.first()))
            .is_some_and(|(old, new)| old.is_reply == new.is_reply);
        let old_end = self.old.last_chunk::<OVERLAP>();
        let ends_in_words =
            old_end.is_some_and(|end| end.iter().any(|it| it.is_reply && it.tools == 0));
        self.new.iter().enumerate().any(|(index, message)| {
            let has_moved_up = self.place_of(message).is_some_and(|place| place > index);
            let is_old_end = || {
                let here = self.new.get(index..index + OVERLAP).unwrap_or_default();
                old_end.is_some_and(|end| LoggedMessage::are_same(end, here))
            };
            has_moved_up
                && (message.has_unique_id
                    || (!could_go_on && message.is_reply)
                    || (ends_in_words || !could_go_on) && is_old_end())
        })
    }

    fn place_of(&self, message: &LoggedMessage) -> Option<usize> {
        self.places.get(&message.fingerprint).copied()
    }
}
