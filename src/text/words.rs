//! Cutting a sentence into terms.
//!
//! A term is the stem of a spaced word, one kanji, or a pair of katakana. Hiragana is grammar.

use unicode_segmentation::UnicodeSegmentation;

use super::lexicon::{self, Entry, Role};
use crate::fingerprint::Fingerprint;
use crate::text::{self, Script};

/// The weight of one English word.
pub const WORD: u32 = 100;
const COMMON_WORD: u32 = 10;
/// In Japanese, a word in katakana or Latin letters is nearly always the subject.
const LOAN_WORD: u32 = 200;
/// By length of the compound: two kanji say more than one, but not twice as much.
const KANJI: [u32; 5] = [100, 71, 58, 50, 45];
const STEM_LENGTH: usize = 5;

#[derive(Clone, Copy)]
pub struct Term {
    /// Shared by related words, such as "integer" and "integration".
    pub key: Fingerprint,
    /// Shared only by the forms of one word.
    pub stem: Fingerprint,
    /// Whether it is what something goes to or comes from: "into main", "main へ".
    pub is_target: bool,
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

/// Every word of a [`text::folded`] sentence in order, those that only have a role included.
pub fn words(sentence: &str) -> Vec<Term> {
    let sentence = sentence.replace("n't", " never").replace("n’t", " never");
    let japanese = sentence.chars().any(|char| Script::of(char) == Script::Hiragana);
    let mut reader = Reader {
        words: Vec::new(),
        word_weight: if japanese { LOAN_WORD } else { WORD },
        prefers: sentence.contains("prefer"),
        commas_break: !sentence.contains(" or "),
        previous: "",
        awaits_target: false,
    };
    let mut rest = sentence.as_str();
    while let Some(first) = rest.chars().next() {
        rest = match Script::of(first) {
            Script::Spaced | Script::Other => reader.read_spaced(rest),
            script => reader.read_japanese(rest, script),
        };
    }
    reader.words
}

struct Reader<'a> {
    words: Vec<Term>,
    word_weight: u32,
    prefers: bool,
    /// In "never use a, b or c" the commas do not end the denial.
    commas_break: bool,
    previous: &'a str,
    awaits_target: bool,
}

impl<'a> Reader<'a> {
    /// Reads up to the next Japanese character, and returns the rest.
    fn read_spaced(&mut self, text: &'a str) -> &'a str {
        let end = text.find(|char| !matches!(Script::of(char), Script::Spaced | Script::Other));
        let (spaced, rest) = end.and_then(|end| text.split_at_checked(end)).unwrap_or((text, ""));
        // Unicode keeps `api_client.ts` whole, but another rule may call it "the API client".
        let joins = |char: char| char.is_ascii_punctuation() || char == '’';
        let mut unread = spaced;
        for word in spaced.unicode_words().flat_map(|word| word.split(joins)) {
            if let Some((marks, after)) = unread.split_once(word).filter(|_| !word.is_empty()) {
                self.push_marks(marks, word);
                self.push_word(word);
                unread = after;
            }
        }
        self.push_marks(unread, rest);
        rest
    }

    /// Reads a listed word, or up to the next one or a change of script, and returns the rest.
    fn read_japanese(&mut self, text: &'a str, script: Script) -> &'a str {
        if ["に", "へ", "から"].iter().any(|particle| text.starts_with(particle)) {
            self.words.last_mut().into_iter().for_each(|word| word.is_target = true);
        }
        if let Some((listed, rest)) = lexicon::find_start(text) {
            self.push_listed(listed);
            return rest;
        }
        let mut cuts = text.char_indices().skip(1).filter_map(|(at, _)| text.split_at_checked(at));
        let cut = cuts.find(|(_, rest)| {
            !starts_in(rest, script)
                || script != Script::Katakana && lexicon::find_start(rest).is_some()
        });
        let (run, rest) = cut.unwrap_or((text, ""));
        match script {
            Script::Kanji => self.push_kanji(run),
            Script::Katakana => self.push_katakana(run),
            _ => self.push_role(Role::Filler),
        }
        rest
    }

    fn push(&mut self, key: Fingerprint, role: Role, weight: u32) {
        let mut term = Term { key, stem: key, is_target: false, role, weight, denied: false };
        term.is_target = term.is_content() && std::mem::take(&mut self.awaits_target);
        self.words.push(term);
    }

    fn push_role(&mut self, role: Role) {
        self.push(Fingerprint::default(), role, 0);
    }

    fn push_listed(&mut self, (role, key): Entry) {
        let weight = if matches!(role, Role::Common | Role::Choice) { COMMON_WORD } else { 0 };
        self.push(key, role, weight);
    }

    fn push_marks(&mut self, marks: &str, after: &str) {
        let ends_clause = marks.contains([';', ':', '!', '?', '(', '—', '、', '。'])
            || marks.contains(')') && !starts_in(after, Script::Hiragana)
            || marks.contains(". ")
            || marks.contains(" - ")
            || self.commas_break && marks.contains(',');
        if ends_clause {
            self.push_role(Role::Break);
        }
    }

    fn push_word(&mut self, word: &'a str) {
        self.awaits_target |= matches!(word, "to" | "into" | "onto" | "from" | "before" | "after");
        match (std::mem::replace(&mut self.previous, word), word) {
            ("instead", "of") | ("rather", "than") => self.push_role(Role::Contrast),
            (_, "over") if self.prefers => self.push_role(Role::Contrast),
            ("why", "not") => {}
            ("project" | "in" | "to" | "the", "memory") => self.push_role(Role::Aside),
            _ if word.contains(|char: char| char.is_ascii_digit()) => {
                self.push(Fingerprint::of(word), Role::Number, self.word_weight);
            }
            _ => match lexicon::find(word) {
                Some(listed) => self.push_listed(listed),
                None => {
                    let key = Fingerprint::of(text::head(stem(word), STEM_LENGTH));
                    self.push(key, Role::Content, self.word_weight);
                    self.words
                        .last_mut()
                        .into_iter()
                        .for_each(|it| it.stem = Fingerprint::of(stem(word)));
                }
            },
        }
    }

    fn push_kanji(&mut self, run: &str) {
        let weight = KANJI.get(run.chars().count() - 1).copied().unwrap_or(40);
        for kanji in run.split_inclusive(|_| true) {
            self.push(Fingerprint::of(kanji), Role::Content, weight);
        }
    }

    fn push_katakana(&mut self, run: &str) {
        // Writers differ on the long-vowel mark: サーバ and サーバー.
        let kana: Vec<&str> = run.matches(|char| char != 'ー').collect();
        let pairs = kana.windows(kana.len().clamp(1, 2));
        let weight = (LOAN_WORD / pairs.len().max(1) as u32).max(1);
        for pair in pairs {
            let key = pair.iter().fold(Fingerprint::default(), Fingerprint::and);
            self.push(key, Role::Content, weight);
        }
    }
}

fn starts_in(text: &str, script: Script) -> bool {
    text.starts_with(|char| Script::of(char) == script)
}

pub fn stem(word: &str) -> &str {
    let without = |ending: &&str| word.strip_suffix(ending).filter(|stem| stem.len() >= 3);
    let endings = ["ing", "ies", "ied", "ed", "es", "ly", "s", "e", "y"];
    let stem = endings.iter().find_map(without).unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., before, last] if before == last => stem.get(..stem.len() - 1).unwrap_or(stem),
        _ => stem,
    }
}
