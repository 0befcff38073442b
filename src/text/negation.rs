//! Which words a sentence says no to. English denies forwards and Japanese backwards.

use super::lexicon::Role;
use super::words::Term;

/// Sets `denied` on the words under a negation.
pub fn mark(words: &mut [Term]) {
    words.split_mut(|word| word.role == Role::Break).for_each(mark_clause);
}

fn mark_clause(clause: &mut [Term]) {
    let mut denying = false;
    let mut topic_end = 0;
    let mut previous = Role::Break;
    for place in 0..clause.len() {
        let (before, rest) = clause.split_at_mut(place);
        let Some((word, after)) = rest.split_first_mut() else { return };
        let role = match word.role {
            Role::Contrast if matches!(previous, Role::Auxiliary | Role::Obligation) => Role::Deny,
            role => role,
        };
        previous = role;
        match role {
            Role::Deny | Role::Contrast if is_aside(after.iter()) => {}
            Role::DenyBefore if is_aside(before.iter().rev()) => {}
            // Two denials make a demand: "never commit without tests", しなければならない.
            Role::Unless | Role::DenyBefore if denying => return set(clause, false),
            Role::Deny => {
                denying = true;
                // "Mocks are not allowed" has its subject in front.
                set(if has_content(after) { after } else { before }, true);
            }
            Role::DenyBefore => {
                denying = true;
                match before.get_mut(topic_end..) {
                    Some(comment) if has_content(comment) => set(comment, true),
                    _ => set(before, true),
                }
            }
            Role::Contrast | Role::Unless => deny_phrase(after.iter_mut()),
            Role::ContrastBefore => deny_phrase(before.iter_mut().rev()),
            Role::Topic => topic_end = place,
            _ => {}
        }
    }
}

/// Whether a denial reaches "yet" or "memory" before it reaches any part of the rule.
fn is_aside<'a>(words: impl Iterator<Item = &'a Term>) -> bool {
    let mut telling = words.filter(|word| word.is_content() || word.role == Role::Aside);
    telling.next().is_some_and(|word| word.role == Role::Aside)
}

fn has_content(words: &[Term]) -> bool {
    words.iter().any(Term::is_content)
}

fn set(words: &mut [Term], denied: bool) {
    words.iter_mut().for_each(|word| word.denied = denied);
}

fn deny_phrase<'a>(words: impl Iterator<Item = &'a mut Term>) {
    let phrase = words.skip_while(|word| !word.is_content()).take_while(|word| word.is_content());
    phrase.for_each(|word| word.denied = true);
}
