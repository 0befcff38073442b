//! How a history that does not simply go on lines up with the one before.

use super::layout::OVERLAP;
use super::ledger::Record;
use super::step::Step;
use crate::digest::Digest;

/// The new history starts with `shared` known steps, the first of which was step `dropped`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    pub dropped: usize,
    pub shared: usize,
}

/// The best way to line up `steps` with `record`, or `None` if their first message is a new one.
///
/// Messages such as "continue" repeat, so every place where the first one stood is tried.
pub fn align(record: &Record, steps: &[Step], opening: Digest) -> Option<Alignment> {
    let (known, first) = (record.steps(), steps.first()?.mark);
    // Keeps a history of many equal messages from taking quadratic time.
    let mut budget = 8 * known.len();
    let mut best: Option<Alignment> = None;
    for (dropped, _) in known.iter().enumerate().filter(|(_, step)| step.mark == first) {
        let rest = known.get(dropped..)?;
        if budget == 0 || best.is_some_and(|best| best.shared > rest.len()) {
            break;
        }
        if dropped == 0 && opening != record.opening() {
            continue;
        }
        let shared = shared_steps(rest, steps);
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

/// If the last known steps are in their place, edits before them are let be: hosts prune old
/// arguments and images, and that must not move a reminder.
fn shared_steps(known: &[Step], steps: &[Step]) -> usize {
    let pairs = || known.iter().zip(steps).map(|(old, new)| old.mark == new.mark);
    if steps.len() >= known.len() && pairs().rev().take(OVERLAP).all(|same| same) {
        return known.len();
    }
    pairs().take_while(|same| *same).count()
}
