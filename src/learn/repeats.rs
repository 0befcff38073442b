//! Grouping instructions by the words that they share, with no model.

use std::collections::HashMap;

use super::passages::sentences;
use crate::fingerprint::Fingerprint;
use crate::project::evidence::Evidence;
use crate::text::{self, Terms, WORD};

/// A longer sentence is about the task at hand.
const MAX_LENGTH: usize = 160;
/// A sentence is compared with this many groups for each of its words, which keeps the work linear.
const GROUPS_PER_WORD: usize = 24;
/// How a sentence starts when it asks or reports, and gives no instruction.
const NO_INSTRUCTION: &str = "what why how where which who is are was were does did has it this \
    that there thanks thank なぜ なんで どう どこ ありがとう";

/// What people say before they come to the point.
const LEAD_INS: &str = "yes|yeah|yep|no|ok|okay|oh|hmm|so|and|but|also|now|then|again|please|let's\
    |lets|can you|can we|could you|could we|はい|いや|では|じゃあ|あと|また|それと";

/// Sentences that say much the same.
pub struct Group {
    /// The shortest sentence of the group, which claims no more than any other does.
    pub sentence: String,
    /// The longest sentence's terms, so that "open PRs" does not join "against main" to "against
    /// develop".
    terms: Terms,
    pub passages: Vec<usize>,
}

pub fn groups(evidence: &Evidence, are_alike: fn(&Terms, &Terms) -> bool) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut lists: Vec<Vec<usize>> = Vec::new();
    let mut list_of_word: HashMap<Fingerprint, usize> = HashMap::new();
    for (place, passage) in evidence.passages.iter().enumerate() {
        for sentence in instructions(&passage.text) {
            let terms = Terms::of(sentence);
            let near = terms.subjects().filter_map(|word| lists.get(*list_of_word.get(&word)?));
            let near = near.flat_map(|list| list.iter().rev().take(GROUPS_PER_WORD));
            let alike = near
                .copied()
                .find(|at| groups.get(*at).is_some_and(|it| are_alike(&terms, &it.terms)));
            if let Some(group) = alike.and_then(|group| groups.get_mut(group)) {
                group.passages.push(place);
                if terms.weight > group.terms.weight {
                    group.terms = terms;
                } else if terms.weight < Terms::of(&group.sentence).weight {
                    group.sentence = text::one_line(sentence);
                }
            } else if terms.weight > WORD || terms.directive {
                for word in terms.subjects() {
                    let list = *list_of_word.entry(word).or_insert(lists.len());
                    lists.resize(lists.len().max(list + 1), Vec::new());
                    lists.get_mut(list).into_iter().for_each(|list| list.push(groups.len()));
                }
                let sentence = text::one_line(sentence);
                groups.push(Group { sentence, terms, passages: vec![place] });
            }
        }
    }
    groups
}

/// The sentences of a passage that could be instructions, without their lead-ins.
pub fn instructions(passage: &str) -> impl Iterator<Item = &str> {
    // What follows "see this:" is shown, not said.
    let said = sentences(passage).take_while(|sentence| !sentence.ends_with([':', '：']));
    said.map(without_lead_ins).filter(|sentence| {
        text::length(sentence) <= MAX_LENGTH
            && NO_INSTRUCTION.split(' ').all(|word| after(word, sentence).is_none())
    })
}

fn without_lead_ins(mut sentence: &str) -> &str {
    while let Some(rest) = LEAD_INS.split('|').find_map(|words| after(words, sentence)) {
        let point = rest.trim_start_matches([' ', ',', '-', '、']);
        // "No mocks" and "あとで" start with their point.
        let needs_pause =
            after("no", sentence).is_some() || !sentence.starts_with(|it: char| it.is_ascii());
        if needs_pause && !rest.starts_with([',', '、']) {
            break;
        }
        sentence = point;
    }
    sentence
}

/// The rest of a sentence that opens with `words`, in any case.
fn after<'a>(words: &str, sentence: &'a str) -> Option<&'a str> {
    let (start, rest) = sentence.split_at_checked(words.len())?;
    let is_whole =
        !words.is_ascii() || !rest.starts_with(|char: char| char.is_ascii_alphanumeric());
    (start.eq_ignore_ascii_case(words) && is_whole).then_some(rest)
}
