//! What a history is to the one before it.

use super::align::{Alignment, align};
use super::layout::OVERLAP;
use super::ledger::Record;
use super::scan::Scan;

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// Only its tail was read, and this many steps of that are known.
    Tail(usize),
    /// The same history: longer, rewound, branched or slid.
    Aligned(Alignment),
    /// The former history again, with this many known steps.
    Returned(usize),
    /// Its first message is a new one.
    Replaced,
    /// Only what the provider does not hold yet.
    Increment,
}

impl Relation {
    /// For a whole history.
    pub fn of(scan: &Scan<'_>, current: &Record, former: Option<&Record>) -> Self {
        let opening = scan.opening();
        let returned = former.and_then(|former| {
            let Alignment { dropped, shared } = align(former, &scan.steps, opening)?;
            (dropped == 0 && shared >= OVERLAP.min(former.steps().len())).then_some(shared)
        });
        let only_results = scan.steps.first().is_some_and(|first| first.tools > 0)
            && !scan.steps.iter().any(|step| step.is_reply());
        match (align(current, &scan.steps, opening), returned) {
            (Some(found), _) if returned.is_none_or(|shared| shared <= found.shared) => {
                Self::Aligned(found)
            }
            (_, Some(shared)) => Self::Returned(shared),
            // No provider takes results without their calls unless it holds those itself.
            _ if only_results => Self::Increment,
            _ => Self::Replaced,
        }
    }

    /// For the new items of a history that the provider holds.
    pub fn of_increment(scan: &Scan<'_>, current: &Record, follows_same_reply: bool) -> Self {
        let marks = scan.steps.iter().map(|step| step.mark);
        if follows_same_reply && marks.eq(current.steps().iter().map(|step| step.mark)) {
            Self::Aligned(Alignment { dropped: 0, shared: scan.steps.len() })
        } else {
            Self::Increment
        }
    }
}
