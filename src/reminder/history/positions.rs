//! Where the logged messages are in the host's array, which lets a request read only its new end.

use super::Scan;
use super::align::OVERLAP;
use crate::reminder::log::LoggedMessage;
use crate::tasks::dialect::Dialects;
use crate::value::Value;

/// Not part of a snapshot: the first request after a restore finds them anew.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// One for each logged message.
    pub turns: Vec<usize>,
    pub hints: Vec<usize>,
    /// Of all messages that are no turns, hints included.
    others: Vec<usize>,
    /// Of a later message that equals the first, such as "continue". If the window slid to one, its
    /// start looks unchanged, but this has moved.
    repeat: Option<usize>,
}

impl Positions {
    /// Reads the end of `messages` if they go on from `known`. Gives it with how many of its turns
    /// are known already.
    pub fn read_end<'a>(
        &self,
        messages: Value<'a>,
        known: &[LoggedMessage],
        dialects: &Dialects,
    ) -> Option<(Scan<'a>, usize)> {
        let from = known.len().saturating_sub(OVERLAP);
        let (first, start) = (known.first()?, *self.turns.get(from)?);
        // The others are read again, or messages could have shifted with the end still in place.
        let others = self.others.iter().copied().take_while(|at| *at < start);
        let firsts = || self.turns.first().copied().into_iter().chain(self.repeat);
        let head = Scan::new(messages, others.chain(firsts()), dialects);
        let same_head = head.turns.iter().map(|turn| turn.position).eq(firsts())
            && head.turns.iter().all(|turn| turn.message.is(first))
            && self.hints.iter().take_while(|at| **at < start).eq(&head.hints);
        if !same_head {
            return None;
        }
        let end = Scan::new(messages, start..messages.len(), dialects);
        let overlap = known.iter().zip(&self.turns).skip(from);
        let in_place = overlap
            .zip(&end.turns)
            .filter(|((old, position), new)| old.is(&new.message) && **position == new.position);
        (in_place.count() == known.len() - from).then_some((end, known.len() - from))
    }

    /// Adds the turns of `scan` after its first `known`. `first` is the history's first message.
    pub fn extend(&mut self, scan: &Scan<'_>, known: usize, first: Option<&LoggedMessage>) {
        let start = scan.turns.first().map_or(0, |turn| turn.position);
        for (old, new) in [(&mut self.hints, &scan.hints), (&mut self.others, &scan.others)] {
            old.truncate(old.partition_point(|at| *at < start));
            old.extend(new);
        }
        for turn in scan.turns.iter().skip(known) {
            let is_repeat = !self.turns.is_empty() && first.is_some_and(|it| it.is(&turn.message));
            self.repeat = self.repeat.or(is_repeat.then_some(turn.position));
            self.turns.push(turn.position);
        }
    }

    /// The positions in a whole history.
    pub fn of(scan: &Scan<'_>) -> Self {
        let mut positions = Self::default();
        positions.extend(scan, 0, scan.turns.first().map(|turn| &turn.message));
        positions
    }
}
