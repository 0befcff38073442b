//! Whether a sentence says a known rule again, perhaps as one part of a longer request.
//!
//! A hint that comes for nothing costs more than one that is missed, so a sentence has to hold
//! every word of the rule, or of one of the ways in which the person put it before.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::lexicon::{self, Role};
use super::negation;
use super::words::{Term, WORD, words};
use crate::fingerprint::Fingerprint;
use crate::text::{self, Script};

const MAX_EARLIER: usize = 12;
/// Beside all of a rule, a request may name what it is about: "open the cart fix as a draft PR".
const MAX_EXTRA: u32 = 2 * WORD;
/// Other spellings of one word, the longest first.
const SPELLINGS: [(&str, &str); 8] = [
    ("pull request", "pr"),
    ("プルリクエスト", "pr"),
    ("プルリク", "pr"),
    ("ダメ", "禁止"),
    ("だめ", "禁止"),
    ("駄目", "禁止"),
    ("下さい", "ください"),
    ("お願い", "ください"),
];
/// Words that a request has or lacks without being another request.
const SLIGHT: &str = "new now too ok okay yes let lets told said say time";

/// A word that tells one rule from another. It does not hold the word's letters.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Word {
    stem: u32,
    weight: u32,
    #[serde(default, skip_serializing_if = "Not::not")]
    denied: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    target: bool,
}

/// The clauses of one sentence.
pub struct Sentence {
    clauses: Vec<Clause>,
    is_japanese: bool,
}

#[derive(Default)]
struct Clause {
    words: Vec<Word>,
    /// Whether the clause has "is" or "was", and so may be an opinion: "draft PRs are useless".
    describes: bool,
}

/// A rule, and the ways in which the person has put it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Wordings {
    rule: Vec<Word>,
    earlier: Vec<Vec<Word>>,
}

impl Sentence {
    pub fn new(sentence: &str) -> Self {
        let respell = |text: String, (other, usual): &(&str, &str)| text.replace(other, usual);
        let sentence = with_pauses(&SPELLINGS.iter().fold(text::folded(sentence), respell));
        let is_japanese = sentence.contains(|char| Script::of(char) == Script::Hiragana);
        let mut terms = words(&sentence);
        negation::mark(&mut terms);
        let ends_clause = |it: &Term| it.role == Role::Break || is(it, "and") || is(it, "then");
        let clauses = terms.split(ends_clause).map(|terms| Clause::new(terms, is_japanese));
        Self { clauses: clauses.filter(|it| !it.words.is_empty()).collect(), is_japanese }
    }

    /// The clauses from the first to the last that has a word of `rule`, as one.
    fn part_about(&self, rule: &[Word]) -> Option<Clause> {
        let is_about = |it: &Clause| it.words.iter().any(|it| it.is_content() && it.is_in(rule));
        let first = self.clauses.iter().position(is_about)?;
        let last = self.clauses.iter().rposition(is_about)?;
        Some(Clause::joined(self.clauses.get(first..=last)?))
    }

    /// Whether `words` are more than the name of a thing, which in Japanese may weigh double.
    fn is_enough(&self, words: &[Word]) -> bool {
        let least = 2 * WORD + u32::from(self.is_japanese);
        let weight = weight(words.iter());
        weight >= least || weight >= WORD && words.iter().any(|it| it.is("use") || it.denied)
    }
}

impl Clause {
    fn new(terms: &[Term], is_japanese: bool) -> Self {
        let mut words: Vec<Word> = Vec::new();
        for term in terms {
            if is_japanese && (is(term, "before") || is(term, "after")) {
                words.last_mut().into_iter().for_each(|it| it.target = true);
            }
            if term.weight > 0 && !SLIGHT.split(' ').any(|word| is(term, word)) {
                let stem = if is(term, "prs") { Fingerprint::of("pr") } else { term.stem };
                let (denied, target) = (term.denied, term.is_target);
                let weight = if term.is_content() { term.weight } else { 0 };
                words.push(Word { stem: stem.0 as u32, weight, denied, target });
            }
        }
        // "Never commit without tests" denies nothing, and yet it is not "commit the tests".
        if terms.iter().any(|it| it.role == Role::Unless) && !words.iter().any(|it| it.denied) {
            let stem = Fingerprint::of("unless").0 as u32;
            words.push(Word { stem, weight: WORD, denied: false, target: false });
        }
        let is_verb = |term| ["is", "are", "was", "were"].iter().any(|verb| is(term, verb));
        Self { words, describes: terms.iter().any(is_verb) }
    }

    fn joined(clauses: &[Self]) -> Self {
        let words = clauses.iter().flat_map(|it| it.words.iter().copied()).collect();
        Self { words, describes: clauses.iter().any(|it| it.describes) }
    }

    /// Whether it has each word of `wording`, in the same sense.
    fn holds(&self, wording: &[Word]) -> bool {
        let twins = |word: &Word| {
            let word = *word;
            self.words.iter().filter(move |it| it.stem == word.stem)
        };
        let content = || wording.iter().filter(|it| it.is_content());
        let moves = |to| content().any(|it| it.target != to && twins(it).all(|it| it.target == to));
        let has_own =
            |one: &[Word], other| one.iter().any(|it| !it.is_content() && !it.is_in(other));
        let is_one_name =
            weight(wording.iter()) <= 2 * WORD && wording.iter().any(|it| it.is("use"));
        let is_needed = |it: &&Word| {
            it.is("before")
                || it.is("after")
                || is_one_name && it.is("use") && !wording.iter().any(|it| it.denied)
        };
        content().all(|word| twins(word).any(|it| it.denied == word.denied))
            && wording.iter().filter(is_needed).all(|it| it.is_in(&self.words))
            // "Merge main into develop" and the reverse.
            && !(moves(true) && moves(false))
            // "Write" in place of "run".
            && !(has_own(&self.words, wording) && has_own(wording, &self.words))
    }

    /// Whether it says no to a word that `rule` only asks for, or the reverse.
    fn reverses(&self, rule: &[Word]) -> bool {
        let agrees =
            |word: &Word| rule.iter().any(|it| it.stem == word.stem && it.denied == word.denied);
        self.words.iter().any(|it| it.is_content() && it.is_in(rule) && !agrees(it))
    }
}

impl Word {
    fn is_content(&self) -> bool {
        self.weight > 0
    }

    fn is_in(&self, words: &[Self]) -> bool {
        words.iter().any(|it| it.stem == self.stem)
    }

    fn is(&self, listed: &str) -> bool {
        lexicon::find(listed).is_some_and(|(_, key)| key.0 as u32 == self.stem)
    }
}

impl Wordings {
    /// `quotes` are the sentences of each message in which the rule was found.
    pub fn new(rule: &str, quotes: &[Vec<Sentence>]) -> Self {
        let whole = Sentence::new(rule);
        let rule = Clause::joined(&whole.clauses).words;
        let shared = |words: &[Word]| -> Vec<Word> {
            rule.iter().filter(|it| it.is_in(words)).copied().collect()
        };
        let parts = quotes.iter().filter_map(|sentences| {
            let parts = sentences.iter().filter_map(|it| Some((it, it.part_about(&rule)?)));
            parts.max_by_key(|(_, part)| weight(shared(&part.words).iter()))
        });
        let parts: Vec<_> = parts.collect();
        // A quote that lacks what most of them say, such as "draft", leant on its conversation.
        let is_usual = |word: &&Word| {
            let having = parts.iter().filter(|(_, part)| word.is_in(&part.words)).count();
            word.is_content() && 2 * having >= parts.len()
        };
        let usual: Vec<_> = rule.iter().filter(is_usual).collect();
        let mut earlier: Vec<_> = main_clause(&whole).into_iter().collect();
        for (sentence, part) in &parts {
            // "Make the PR a draft" has a plain verb in place of the rule's own.
            let verb = rule.first().filter(|_| part.words.first().is_some_and(|it| it.is("make")));
            if sentence.is_enough(&shared(&part.words))
                && sentence.is_enough(&part.words)
                && usual.iter().all(|it| it.is_in(&part.words) || verb == Some(it))
                && !part.reverses(&rule)
                && !earlier.contains(&part.words)
            {
                earlier.push(part.words.clone());
            }
        }
        earlier.sort_by_key(Vec::len);
        earlier.truncate(MAX_EARLIER);
        Self { rule, earlier }
    }

    pub fn are_in(&self, sentence: &Sentence) -> bool {
        let Some(part) = sentence.part_about(&self.rule) else { return false };
        let extra = |wording: &[Word]| {
            weight(part.words.iter().filter(|it| !it.is_in(wording) && !it.is_in(&self.rule)))
        };
        let room = if part.describes { 0 } else { MAX_EXTRA.min(weight(self.rule.iter()) * 2 / 3) };
        // Where a word of the rule is missing, any other may stand in its place.
        sentence.is_enough(&part.words)
            && !part.reverses(&self.rule)
            && (part.holds(&self.rule) && extra(&[]) <= room
                || self.earlier.iter().any(|it| part.holds(it) && extra(it) == 0))
    }
}

/// The clause that states a rule alone: "Use pnpm" before ", never npm", or "Don't amend" before
/// its reason.
fn main_clause(rule: &Sentence) -> Option<Vec<Word>> {
    let (first, rest) = rule.clauses.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let denies = |it: &Clause| it.words.iter().all(|it| it.denied);
    let chooses = first.words.iter().any(|it| it.is("use")) && rest.iter().all(denies);
    ((chooses || denies(first)) && rule.is_enough(&first.words)).then(|| first.words.clone())
}

fn weight<'a>(words: impl Iterator<Item = &'a Word>) -> u32 {
    words.map(|it| it.weight).sum()
}

fn is(term: &Term, word: &str) -> bool {
    term.stem
        == lexicon::find(word).map_or_else(|| Fingerprint::of(super::words::stem(word)), |it| it.1)
}

/// Japanese joins requests with て, and often with no comma: カートを直してPRを開いて.
fn with_pauses(sentence: &str) -> String {
    let mut paused = String::new();
    for char in sentence.chars() {
        let is_joint =
            ["して", "って", "いて", "えて", "ないで"].iter().any(|it| paused.ends_with(it));
        if is_joint && Script::of(char) != Script::Hiragana {
            paused.push('、');
        }
        paused.push(char);
    }
    paused
}
