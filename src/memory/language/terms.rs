//! What a sentence is about, as a weighted set of terms.
//!
//! A term is the stem of a spaced word, one kanji, or a pair of katakana. Hiragana is grammar.

use super::lexicon::{self, Role};
use super::negation;
use super::text::{self, Script};
use crate::digest::{self, Digest};

/// The weight of one English word.
pub const WORD: u32 = 100;
const COMMON_WORD: u32 = 10;
/// In Japanese, a word in katakana or Latin letters is nearly always the subject.
const LOAN_WORD: u32 = 200;
/// By length of the compound: two kanji say more than one, but not twice as much.
const KANJI: [u32; 5] = [100, 71, 58, 50, 45];
const STEM_LENGTH: usize = 5;
/// No rule is longer, and the bound keeps the work linear in the size of a layer.
const MAX_LENGTH: usize = 600;

#[derive(Clone, Copy)]
pub struct Term {
    pub key: Digest,
    pub role: Role,
    pub weight: u32,
    /// Whether the sentence says no to it.
    pub denied: bool,
}

impl Term {
    pub fn is_content(&self) -> bool {
        matches!(self.role, Role::Content | Role::Number)
    }
}

/// The terms of one sentence, in the order of their keys.
pub struct Terms {
    pub(super) terms: Vec<Term>,
    /// The sum of their weights.
    pub weight: u32,
    /// Whether it is worded like a rule.
    pub directive: bool,
}

impl Terms {
    pub fn of(sentence: &str) -> Self {
        let mut words = words(&text::folded(text::head(sentence, MAX_LENGTH)));
        negation::mark(&mut words);
        let directive = words
            .iter()
            .any(|word| word.denied || matches!(word.role, Role::Directive | Role::Obligation));
        let mut terms: Vec<Term> = Vec::new();
        for word in words.into_iter().filter(|word| word.weight > 0) {
            match terms.binary_search_by_key(&word.key, |term| term.key) {
                Err(place) => terms.insert(place, word),
                Ok(place) => terms.get_mut(place).into_iter().for_each(|term| {
                    term.denied &= word.denied;
                }),
            }
        }
        Self { weight: terms.iter().map(|term| term.weight).sum(), terms, directive }
    }
}

/// Every word in order, those that only have a role included.
fn words(sentence: &str) -> Vec<Term> {
    let sentence = sentence.replace("n't", " never").replace("n’t", " never");
    let japanese = sentence.chars().any(|char| Script::of(char) == Script::Hiragana);
    let mut reader = Reader {
        words: Vec::new(),
        word_weight: if japanese { LOAN_WORD } else { WORD },
        prefers: sentence.contains("prefer"),
        previous: "",
    };
    // In "never use a, b or c" the commas do not end the denial.
    let commas_break = !sentence.contains(" or ");
    let mut rest = sentence.as_str();
    while let Some(first) = rest.chars().next() {
        let script = Script::of(first);
        let unspaced = !matches!(script, Script::Spaced | Script::Other);
        if unspaced && let Some((listed, after)) = lexicon::find_start(rest) {
            reader.push_listed(listed);
            rest = after;
            continue;
        }
        let (run, after) = rest.split_at_checked(run_length(rest, script)).unwrap_or((rest, ""));
        match script {
            Script::Spaced => reader.push_word(run),
            Script::Kanji => reader.push_kanji(run),
            Script::Katakana => reader.push_katakana(run),
            Script::Hiragana => reader.push(0, Role::Filler, 0),
            Script::Other if ends_clause(run, after, commas_break) => {
                reader.push(0, Role::Break, 0)
            }
            Script::Other => {}
        }
        rest = after;
    }
    reader.words
}

/// The bytes up to a change of script or, in Japanese, a listed word.
fn run_length(text: &str, script: Script) -> usize {
    let may_hold_listed = matches!(script, Script::Kanji | Script::Hiragana);
    let end = text.char_indices().skip(1).find(|(place, char)| {
        Script::of(*char) != script
            || may_hold_listed && text.get(*place..).and_then(lexicon::find_start).is_some()
    });
    end.map_or(text.len(), |(place, _)| place)
}

fn ends_clause(marks: &str, after: &str, commas_break: bool) -> bool {
    marks.contains([';', ':', '!', '?', '(', '—', '、', '。'])
        || marks.contains(')') && !after.starts_with(|char| Script::of(char) == Script::Hiragana)
        || marks.contains(". ")
        || marks.contains(" - ")
        || commas_break && marks.contains(',')
}

struct Reader<'a> {
    words: Vec<Term>,
    word_weight: u32,
    prefers: bool,
    previous: &'a str,
}

impl<'a> Reader<'a> {
    fn push(&mut self, key: Digest, role: Role, weight: u32) {
        self.words.push(Term { key, role, weight, denied: false });
    }

    fn push_listed(&mut self, (role, key): (Role, Digest)) {
        self.push(
            key,
            role,
            if matches!(role, Role::Common | Role::Choice) { COMMON_WORD } else { 0 },
        );
    }

    fn push_word(&mut self, word: &'a str) {
        match (std::mem::replace(&mut self.previous, word), word) {
            ("instead", "of") | ("rather", "than") => self.push(0, Role::Contrast, 0),
            (_, "over") if self.prefers => self.push(0, Role::Contrast, 0),
            ("why", "not") => {}
            ("project" | "in" | "to" | "the", "memory") => self.push(0, Role::Aside, 0),
            _ if word.contains(|char: char| char.is_ascii_digit()) => {
                self.push(digest::whole(word), Role::Number, self.word_weight);
            }
            _ => match lexicon::find(word) {
                Some(listed) => self.push_listed(listed),
                None => self.push(digest::whole(stem(word)), Role::Content, self.word_weight),
            },
        }
    }

    fn push_kanji(&mut self, run: &str) {
        let weight = KANJI.get(run.chars().count() - 1).copied().unwrap_or(40);
        for kanji in run.chars() {
            self.push(digest::mix(0, kanji.into()), Role::Content, weight);
        }
    }

    fn push_katakana(&mut self, run: &str) {
        // Writers differ on the long-vowel mark: サーバ and サーバー.
        let kana: Vec<u32> = run.chars().filter(|char| *char != 'ー').map(u32::from).collect();
        let pairs = kana.windows(kana.len().clamp(1, 2));
        let weight = (LOAN_WORD / pairs.len().max(1) as u32).max(1);
        for pair in pairs {
            self.push(pair.iter().copied().fold(1, digest::mix), Role::Content, weight);
        }
    }
}

fn stem(word: &str) -> &str {
    let without = |ending: &&str| word.strip_suffix(ending).filter(|stem| stem.len() >= 3);
    let endings = ["ing", "ies", "ied", "ed", "es", "ly", "s", "e", "y"];
    let stem = endings.iter().find_map(without).unwrap_or(word);
    let stem = match stem.as_bytes() {
        [_, _, .., before, last] if before == last => stem.get(..stem.len() - 1).unwrap_or(stem),
        _ => stem,
    };
    text::head(stem, STEM_LENGTH)
}
