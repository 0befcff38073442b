//! Checking a model's rules against what was really said, and adding them to those known.

use std::cell::LazyCell;

use super::notes::{Finding, Notes, distinct};
use super::passages::sentences;
use super::reply::{Citation, Named};
use crate::memory::layers::Layers;
use crate::text::matching::{Claim, quoted_line};
use crate::text::secrets::MASK;
use crate::text::{self, Relation, Terms};

/// Shorter words than these are found in many messages, and prove nothing.
const LEAST_QUOTE_BYTES: usize = 7;
/// From this overlap two rules differ only in wording.
const REWORDING: u32 = 80;

/// Takes in the rules of a reply to the prompt that held the passages `shown`.
pub fn take(notes: &mut Notes, shown: &[usize], rules: Vec<Named>, layers: &Layers) {
    let known_before = notes.findings.len();
    for finding in checked(notes, shown, rules, layers) {
        let claim = Claim::new(&finding.rule);
        let reworded = |known: &Finding| {
            let likeness = claim.compare(&known.rule);
            likeness.is_some_and(|it| it.relation == Relation::Same && it.overlap >= REWORDING)
        };
        let has_same_evidence = |known: &Finding| {
            let shared = finding.passages.iter().filter(|it| known.passages.contains(it));
            2 * shared.count() > finding.passages.len()
        };
        // Within one reply, the model meant two rules even if the same messages show both.
        let mut earlier = notes.findings.iter().take(known_before);
        let same = notes.findings.iter().position(reworded);
        let same = same.or_else(|| earlier.position(has_same_evidence));
        if same.is_none() && !is_about(&finding.rule, notes, &finding.passages) {
            continue;
        }
        match same.and_then(|place| notes.findings.get_mut(place)) {
            Some(known) => {
                known.passages = distinct([&*known.passages, &finding.passages].concat());
                if !finding.memory_line.is_empty() {
                    (known.memory_line, known.contradicts) =
                        (finding.memory_line, finding.contradicts);
                }
            }
            None => notes.findings.push(finding),
        }
    }
}

fn checked(notes: &Notes, shown: &[usize], rules: Vec<Named>, layers: &Layers) -> Vec<Finding> {
    let letters: LazyCell<Vec<String>, _> =
        LazyCell::new(|| notes.passages.iter().map(|it| text::letters(&it.text)).collect());
    let cited = |Citation { number, quote }: &Citation| -> Vec<usize> {
        let numbered = number.and_then(|number| shown.get(number.checked_sub(1)?)).copied();
        let Some(quote) = quote.as_deref().map(text::letters) else {
            return numbered.into_iter().collect();
        };
        let holds = |passage: &usize| letters.get(*passage).is_some_and(|it| it.contains(&quote));
        match numbered.filter(holds) {
            Some(passage) => vec![passage],
            None if quote.len() < LEAST_QUOTE_BYTES => Vec::new(),
            None => (0..letters.len()).filter(holds).collect(),
        }
    };
    let check = |Named { rule, citations, memory_line, contradicts }| {
        let passages = distinct(citations.iter().flat_map(cited).collect());
        let written = [&layers.memory, &layers.foundation];
        let memory_line = written.iter().find_map(|layer| quoted_line(&memory_line, layer));
        (!rule.contains(MASK) && !passages.is_empty()).then(|| Finding {
            rule,
            passages,
            memory_line: memory_line.unwrap_or_default(),
            contradicts,
        })
    };
    rules.into_iter().filter_map(check).collect()
}

/// Any number names a real message, so a new rule has to share a word with one of its messages.
fn is_about(rule: &str, notes: &Notes, passages: &[usize]) -> bool {
    let terms = Terms::of(rule);
    let mut said = passages.iter().flat_map(|passage| sentences(notes.text(*passage)));
    // Words in two languages cannot be compared.
    said.any(|sentence| {
        terms.shared_with(&Terms::of(sentence)) > 0
            || text::is_japanese(sentence) != text::is_japanese(rule)
    })
}
