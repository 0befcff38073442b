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
    /// Compares a new sentence with a `known` one. It is the same only if it brings no new content
    /// word: "against main" shares nearly all with "against develop". `None` leaves it to a model.
    pub fn compare(&self, known: &Self) -> Option<Likeness> {
        self.resemble(known).filter(|it| it.relation == Relation::Opposite || self.rewords(known))
    }

    /// Whether one of the two says what the other does, perhaps with more detail.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_same = |it: Likeness| it.relation == Relation::Same;
        self.compare(other).is_some_and(is_same) || other.compare(self).is_some_and(is_same)
    }

    fn rewords(&self, known: &Self) -> bool {
        let twin = |word: &Term| known.content.iter().find(|old| old.stem == word.stem);
        let moves = |to_target| {
            let has_moved = |new: &Term| twin(new).is_some_and(|old| old.is_target != to_target);
            self.content.iter().any(|new| new.is_target == to_target && has_moved(new))
        };
        let has_own_common =
            |one: &Self, other| one.own_weight(other, |term| term.role == Role::Common) > 0;
        let is_in_same_order =
            self.content.iter().map(|it| it.stem).eq(known.content.iter().map(|it| it.stem));
        let is_all_of_it = self.is_understood && known.own_weight(self, Term::is_content) == 0;
        self.content.iter().all(|word| twin(word).is_some())
            && (known.is_understood || is_in_same_order || is_all_of_it)
            // "Merge main into develop" and the reverse.
            && !(moves(true) && moves(false))
            // "Before" in place of "after", or "write" in place of "run".
            && !(has_own_common(self, known) && has_own_common(known, self))
    }

    /// How much the two share, whatever words they differ in. `None` if that is little.
    pub fn resemble(&self, known: &Self) -> Option<Likeness> {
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
        // "Use port 3000" and "Use port 8080" are too short to overlap much.
        let numbers = [self.own_weight(known, is_number), known.own_weight(self, is_number)];
        let renumbered = !numbers.contains(&0);
        let but_for_numbers = self.weight + known.weight - numbers.iter().sum::<u32>();
        let only_renumbered =
            renumbered && 100 * (new_share + old_share) >= but_for_numbers * CONTAINED;
        if !(overlap >= SAME_SUBJECT || said_already || padded || only_renumbered) {
            return None;
        }

        let one_denies = content().any(|(new, old)| new.denied || old.denied)
            && !content().any(|(new, old)| new.denied && old.denied);
        // "No mocks in integration tests" says nothing about "mocks in unit tests".
        let denies_another = |one: &Self, other: &Self| {
            one.own_weight(other, |term| term.is_content() && term.denied) > 0
                && other.own_weight(one, Term::is_content) > 0
        };
        if one_denies && (denies_another(self, known) || denies_another(known, self)) {
            return None;
        }
        let opposite = one_denies || renumbered;
        let relation = if opposite { Relation::Opposite } else { Relation::Same };
        Some(Likeness { relation, overlap })
    }

    /// The weight of the content that both have, however much else either says.
    pub fn shared_with(&self, other: &Self) -> u32 {
        let is_shared = |term: &&Term| term.is_content() && other.find(term).is_some();
        self.terms.iter().filter(is_shared).map(|term| term.weight).sum()
    }

    /// Whether this names a subject, and `other` speaks of all of it.
    pub fn is_subject_of(&self, other: &Self) -> bool {
        self.shared_with(other) >= WORD && self.own_weight(other, Term::is_content) == 0
    }

    /// The weight of the terms that `other` lacks, among those that count.
    fn own_weight(&self, other: &Self, counts: fn(&Term) -> bool) -> u32 {
        let own = self.terms.iter().filter(|term| counts(term) && other.find(term).is_none());
        own.map(|term| term.weight).sum()
    }

    /// Whether the terms say more than the name of a thing.
    fn is_statement(&self) -> bool {
        self.weight > 2 * WORD || self.directive || self.has(Role::Choice)
    }

    fn has(&self, role: Role) -> bool {
        self.terms.iter().any(|term| term.role == role)
    }
}

fn is_number(term: &Term) -> bool {
    term.role == Role::Number
}
