//! Whether two sentences state the same rule, opposite rules, or different things.

use super::lexicon::Role;
use super::terms::Terms;
use super::words::{Term, WORD};

/// The overlap, in percent, from which two sentences are about one thing. `npm run eval` shows
/// what it finds and what it mistakes.
const SAME_SUBJECT: u32 = 59;
/// The share of a short sentence that a longer one must hold to have said it already.
const CONTAINED: u32 = 90;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Same,
    /// One denies what the other asks for, or they give different numbers.
    Opposite,
}

/// How two sentences about one thing compare.
#[derive(Clone, Copy)]
pub struct Likeness {
    pub relation: Relation,
    /// Dice's coefficient over the weighted terms, in percent.
    pub overlap: u32,
}

impl Terms {
    /// Compares a new sentence with a `known` one. `None` if they are about different things.
    pub fn compare(&self, known: &Self) -> Option<Likeness> {
        let shared = || self.terms.iter().filter_map(|new| Some((new, known.find(new)?)));
        let content = || shared().filter(|(new, _)| new.is_content());
        content().next()?;

        let new_share: u32 = shared().map(|(new, _)| new.weight).sum();
        let old_share: u32 = shared().map(|(_, old)| old.weight).sum();
        let overlap = 100 * (new_share + old_share) / (self.weight + known.weight);
        let said_already = new_share * 100 >= self.weight * CONTAINED && self.is_statement();
        // "Use pnpm" with a few words of explanation is still "Use pnpm".
        let padded =
            old_share == known.weight && known.has(Role::Choice) && overlap * 2 >= SAME_SUBJECT;
        if !(overlap >= SAME_SUBJECT || said_already || padded) {
            return None;
        }

        let one_denies = content().any(|(new, old)| new.denied || old.denied)
            && !content().any(|(new, old)| new.denied && old.denied);
        let opposite = one_denies || self.has_own_number(known) && known.has_own_number(self);
        let relation = if opposite { Relation::Opposite } else { Relation::Same };
        Some(Likeness { relation, overlap })
    }

    /// The weight of the content that both have, however much else either says.
    pub fn shared_with(&self, other: &Self) -> u32 {
        let is_shared = |term: &&Term| term.is_content() && other.find(term).is_some();
        self.terms.iter().filter(is_shared).map(|term| term.weight).sum()
    }

    fn has_own_number(&self, other: &Self) -> bool {
        self.terms.iter().any(|term| term.role == Role::Number && other.find(term).is_none())
    }

    /// More than the name of a thing.
    fn is_statement(&self) -> bool {
        self.weight > 2 * WORD || self.directive || self.has(Role::Choice)
    }

    fn has(&self, role: Role) -> bool {
        self.terms.iter().any(|term| term.role == role)
    }
}
