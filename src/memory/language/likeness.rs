//! Whether two sentences state the same rule, opposite rules, or different things.

use std::cmp::Ordering;

use super::lexicon::Role;
use super::terms::{Term, Terms, WORD};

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

/// What one sentence has in common with another.
#[derive(Default)]
struct Side {
    shared: u32,
    denies_shared: bool,
    own_number: bool,
}

impl Side {
    fn share(&mut self, term: &Term) {
        self.shared += term.weight;
        self.denies_shared |= term.denied && term.is_content();
    }

    fn keep(&mut self, term: &Term) {
        self.own_number |= term.role == Role::Number;
    }
}

impl Terms {
    /// Compares a new sentence with a `known` one. `None` if they are about different things.
    pub fn compare(&self, known: &Self) -> Option<Likeness> {
        let (mut new, mut old) = (Side::default(), Side::default());
        let (mut both_deny, mut shares_content) = (false, false);
        let (mut ours, mut theirs) = (self.terms.as_slice(), known.terms.as_slice());
        while let ([our, our_rest @ ..], [their, their_rest @ ..]) = (ours, theirs) {
            match our.key.cmp(&their.key) {
                Ordering::Less => {
                    new.keep(our);
                    ours = our_rest;
                }
                Ordering::Greater => {
                    old.keep(their);
                    theirs = their_rest;
                }
                Ordering::Equal => {
                    new.share(our);
                    old.share(their);
                    shares_content |= our.is_content();
                    both_deny |= our.is_content() && our.denied && their.denied;
                    (ours, theirs) = (our_rest, their_rest);
                }
            }
        }
        if !shares_content {
            return None;
        }
        ours.iter().for_each(|term| new.keep(term));
        theirs.iter().for_each(|term| old.keep(term));

        let overlap = 100 * (new.shared + old.shared) / (self.weight + known.weight);
        let said_already = new.shared * 100 >= self.weight * CONTAINED && self.is_statement();
        // "Use pnpm" with a few words of explanation is still "Use pnpm".
        let padded =
            old.shared == known.weight && known.has(Role::Choice) && overlap * 2 >= SAME_SUBJECT;
        let opposite = (new.denies_shared || old.denies_shared) && !both_deny
            || new.own_number && old.own_number;
        let relation = if opposite { Relation::Opposite } else { Relation::Same };
        (overlap >= SAME_SUBJECT || said_already || padded)
            .then_some(Likeness { relation, overlap })
    }

    /// The weight of the content that both have, however much else either says.
    pub fn shared_with(&self, other: &Self) -> u32 {
        let is_shared = |term: &&Term| other.terms.iter().any(|theirs| theirs.key == term.key);
        self.terms
            .iter()
            .filter(|term| term.is_content())
            .filter(is_shared)
            .map(|term| term.weight)
            .sum()
    }

    /// More than the name of a thing.
    fn is_statement(&self) -> bool {
        self.weight > 2 * WORD || self.directive || self.has(Role::Choice)
    }

    fn has(&self, role: Role) -> bool {
        self.terms.iter().any(|term| term.role == role)
    }
}
