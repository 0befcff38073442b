//! What a history is to the one before it.

use super::align::{Alignment, OVERLAP, align};
use crate::reminder::log::LoggedMessage;

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// It goes on. Only its end was read, and this many messages of that are known.
    Longer(usize),
    /// The same history: longer, rewound, branched or slid.
    Aligned(Alignment),
    /// The former history again, with this many known messages.
    Returned(usize),
    /// Its first message is a new one.
    Replaced,
    /// Only what the provider does not hold yet.
    Increment,
}

impl Relation {
    /// For a whole history.
    pub fn of(new: &[LoggedMessage], current: &[LoggedMessage], former: &[LoggedMessage]) -> Self {
        let returned = align(former, new).and_then(|Alignment { dropped, shared }| {
            (dropped == 0 && shared >= OVERLAP.min(former.len())).then_some(shared)
        });
        let only_results = new.first().is_some_and(|first| first.tools > 0)
            && !new.iter().any(|message| message.is_reply);
        match (align(current, new), returned) {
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
    pub fn of_increment(
        new: &[LoggedMessage],
        current: &[LoggedMessage],
        follows_same_reply: bool,
    ) -> Self {
        let is_same = new.len() == current.len() && new.iter().zip(current).all(|(a, b)| a.is(b));
        if follows_same_reply && is_same {
            Self::Aligned(Alignment { dropped: 0, shared: new.len() })
        } else {
            Self::Increment
        }
    }
}
