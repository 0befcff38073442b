//! How a history relates to the one before it: longer, rewound, slid or compacted.

use rustc_hash::FxHashMap;

use crate::fingerprint::Fingerprint;
use crate::reminder::log::LoggedMessage;

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// The history only grew. Just its end was read, and this many of those turns are known.
    Longer(usize),
    /// The same history: longer, rewound, branched or slid.
    Aligned(Alignment),
    /// Messages were taken out. The first history that a tap sees counts as one too.
    Compacted(Compaction),
    /// The provider holds the history, and these are only the new items.
    Increment,
}

#[derive(Clone, Copy, Debug)]
pub struct Compaction {
    /// How many messages at the start are as they were.
    pub head: usize,
    /// Without a summary, the host has only pruned messages.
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
    /// The relation of the whole history `new` to `old`.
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

    /// The relation of the `new` items of a history that the provider holds to the `old` ones.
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

/// The last messages that have to be in their place for a history to go on from the one before.
/// One would not do: a branch often ends in the same words.
pub const OVERLAP: usize = 2;

/// The new history starts with `shared` known messages, and `dropped` known ones came before those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    pub dropped: usize,
    pub shared: usize,
}

/// The best way to line up `new` with `known`, or `None` if its first message is a new one.
///
/// Messages such as "continue" repeat, so every place where the first one stood is tried.
pub fn align(known: &[LoggedMessage], new: &[LoggedMessage]) -> Option<Alignment> {
    let first = new.first()?;
    // Keeps a history of many equal messages from taking quadratic time.
    let mut budget = 8 * known.len();
    let mut best: Option<Alignment> = None;
    for (dropped, _) in known.iter().enumerate().filter(|(_, old)| old.is(first)) {
        let rest = known.get(dropped..)?;
        if budget == 0 || best.is_some_and(|best| best.shared > rest.len()) {
            break;
        }
        let shared = shared_start(rest, new);
        budget = budget.saturating_sub(shared);
        // On a tie, a rewind is likelier than a slide, and a slide to the end than one with a rewind.
        let ends_a_slide = |best: Alignment| best.dropped > 0 && shared == rest.len();
        if best.is_none_or(|best| {
            shared > best.shared || (shared == best.shared && ends_a_slide(best))
        }) {
            best = Some(Alignment { dropped, shared });
        }
    }
    best
}

/// How many messages both start with. If the last known ones are in their place, edits before them
/// are ignored: hosts prune old arguments and images, and that must not move a reminder.
fn shared_start(known: &[LoggedMessage], new: &[LoggedMessage]) -> usize {
    let pairs = || known.iter().zip(new).map(|(old, new)| old.is(new));
    if new.len() >= known.len() && pairs().rev().take(OVERLAP).all(|same| same) {
        return known.len();
    }
    pairs().take_while(|same| *same).count()
}

/// Where two histories part, from which a compaction is told from a rewind.
///
/// A rewind is the old history up to some point, then nothing or messages that a conversation could
/// have gone on with. Each sign of a compaction is something that a rewind cannot show.
struct Parting<'a> {
    /// The messages that both histories have.
    shared: &'a [LoggedMessage],
    /// What follows the shared messages in the old history, and in the new one.
    old: &'a [LoggedMessage],
    new: &'a [LoggedMessage],
    /// Older messages than the shared ones are gone.
    has_slid: bool,
    /// The latest place in `old` of each message, and of the words of each reply that made calls.
    places: FxHashMap<Fingerprint, usize>,
}

impl<'a> Parting<'a> {
    fn new(old: &'a [LoggedMessage], new: &'a [LoggedMessage], at: Alignment) -> Self {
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
    fn is_compaction(&self) -> bool {
        self.has_marked_summary()
            || self.replies_are_gone()
            || self.replaces_a_summary()
            || self.calls_are_pruned()
            || self.has_gap()
    }

    /// Whether a compaction put words in, rather than only taking messages out.
    fn has_summary(&self) -> bool {
        let mut inputs = self.new.iter().take_while(|message| !message.is_reply);
        self.has_marked_summary() || inputs.any(|it| it.tools == 0 && self.place_of(it).is_none())
    }

    /// Whether the history went back to where the last compaction left it, before any reply.
    fn is_back_at_last_summary(&self) -> bool {
        self.shared.iter().all(|it| it.came_with_compaction && !it.is_reply) && self.new.is_empty()
    }

    fn has_marked_summary(&self) -> bool {
        self.new.iter().any(|message| message.is_summary && self.place_of(message).is_none())
    }

    /// Whether only the person's messages stay, without the reply that followed them.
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

    /// Whether the histories part within an earlier summary. Hosts open each summary with the same
    /// fixed line, so two differ only after it.
    fn replaces_a_summary(&self) -> bool {
        !self.new.is_empty() && self.old.first().is_some_and(|next| next.came_with_compaction)
    }

    /// Whether a reply has kept its words and lost its calls, so that no result follows it.
    fn calls_are_pruned(&self) -> bool {
        let is_whole_reply = |message: &LoggedMessage| message.is_reply && !message.is_item;
        let lost_its_calls = (self.old.first().zip(self.new.first()))
            .is_some_and(|(old, new)| old.without_calls == Some(new.fingerprint));
        // A summary in the model's voice leaves two replies in a row as well.
        lost_its_calls
            || !self.old.is_empty()
                && self.new.first_chunk::<2>().is_some_and(|two| two.iter().all(is_whole_reply))
    }

    /// Whether old messages follow a gap. A branch can repeat words such as "continue" or "Done.",
    /// and call ids that start anew in each reply, so one repeated message is often no proof.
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
