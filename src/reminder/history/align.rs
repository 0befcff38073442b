//! How a history that does not simply go on lines up with the one before.

use crate::reminder::log::LoggedMessage;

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

/// If the last known messages are in their place, edits before them are let be: hosts prune old
/// arguments and images, and that must not move a reminder.
fn shared_start(known: &[LoggedMessage], new: &[LoggedMessage]) -> usize {
    let pairs = || known.iter().zip(new).map(|(old, new)| old.is(new));
    if new.len() >= known.len() && pairs().rev().take(OVERLAP).all(|same| same) {
        return known.len();
    }
    pairs().take_while(|same| *same).count()
}
