//! Where the steps are in the host's array, which lets a request read only its new tail.

use super::ledger::Record;
use super::scan::Scan;
use super::step::Step;
use crate::tasks::dialect::Dialects;
use crate::value::Value;

/// The last steps that are read again to see that a history goes on from the one before. One
/// would not do: a branch often ends in the same words.
pub const OVERLAP: usize = 2;

/// Not part of a snapshot: the first request after a restore finds it anew.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub positions: Vec<u32>,
    pub hints: Vec<u32>,
    gaps: Vec<u32>,
    /// A later message that equals the first, such as "continue". If the window slid to one, its
    /// start looks unchanged, but this has moved.
    repeat: Option<u32>,
}

impl Layout {
    /// The tail of `messages` and how many of its steps are known, if it goes on from `record`.
    pub fn tail<'a>(
        &self,
        messages: Value<'a>,
        record: &Record,
        dialects: &Dialects,
    ) -> Option<(Scan<'a>, usize)> {
        let known = record.steps();
        let from = known.len().saturating_sub(OVERLAP);
        let (first, start) =
            (*self.positions.first()? as usize, *self.positions.get(from)? as usize);
        // The gaps are read again, or messages could have shifted with the end still in place.
        let gaps = self.gaps.iter().map(|at| *at as usize).take_while(|at| *at < start);
        let firsts = || [first].into_iter().chain(self.repeat.map(|at| at as usize));
        let head = Scan::at(messages, gaps.chain(firsts()), dialects);
        let first_mark = known.first()?.mark;
        let same_head = head.positions.iter().map(|at| *at as usize).eq(firsts())
            && head.steps.iter().all(|step| step.mark == first_mark)
            && head.opening() == record.opening()
            && self.hints.iter().take_while(|at| (**at as usize) < start).eq(&head.hints);
        if !same_head {
            return None;
        }
        let tail = Scan::new(messages, start..messages.len(), dialects);
        let (seen, positions) = (known.get(from..)?, self.positions.get(from..)?);
        let goes_on = tail.positions.starts_with(positions)
            && seen.iter().zip(&tail.steps).all(|(old, new)| old.mark == new.mark);
        goes_on.then_some((tail, seen.len()))
    }

    /// Takes a tail whose first `known` steps are in `record` already.
    pub fn extend(&mut self, tail: &Scan<'_>, known: usize, record: &Record) {
        let start = tail.positions.first().copied().unwrap_or(0);
        for (known, new) in [(&mut self.hints, &tail.hints), (&mut self.gaps, &tail.gaps)] {
            known.truncate(known.partition_point(|at| *at < start));
            known.extend(new);
        }
        self.positions.extend(tail.positions.iter().skip(known));
        self.repeat = self.repeat.or_else(|| repeat_of(record.steps().first()?, tail, known));
    }

    /// The layout of a whole history.
    pub fn of(scan: &Scan<'_>) -> Self {
        Self {
            repeat: scan.steps.first().and_then(|first| repeat_of(first, scan, 1)),
            positions: scan.positions.clone(),
            hints: scan.hints.clone(),
            gaps: scan.gaps.clone(),
        }
    }
}

/// Where `scan` has a step like `first`, after the `skipped` ones.
fn repeat_of(first: &Step, scan: &Scan<'_>, skipped: usize) -> Option<u32> {
    let mut steps = scan.steps.iter().zip(&scan.positions).skip(skipped);
    steps.find(|(step, _)| step.mark == first.mark).map(|(_, position)| *position)
}
