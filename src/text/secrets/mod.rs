//! Masking credentials before text reaches a prompt, a hint, an event or a snapshot.

mod names;
mod random;
mod shapes;

use std::borrow::Cow;
use std::ops::Range;

pub use shapes::use_secret_rules;

use crate::text::without_colours;

/// What stands in a secret's place.
pub const MASK: &str = "[secret]";

/// How many secret values are remembered, to be masked where no name stands beside them.
const MAX_KNOWN: usize = 256;
const MAX_KNOWN_BYTES: usize = 512;

/// The secret values met so far. They are never saved.
#[derive(Default)]
pub struct Secrets {
    /// Longest first, so that a value is masked before one that it starts with.
    known: Vec<String>,
}

impl Secrets {
    /// Notes the values that `text` names as secrets. Tells whether any is new.
    pub fn learn(&mut self, text: &str) -> bool {
        let text = &without_colours(text);
        let mut learnt = false;
        for value in find(text, credentials).into_iter().filter_map(|range| text.get(range)) {
            // Masking a password such as "postgres" everywhere would take the word out of prose.
            let ordinary = value.chars().count() < 12
                && value.chars().all(|char| char.is_alphabetic() && !char.is_uppercase());
            let fits = (6..=MAX_KNOWN_BYTES).contains(&value.len());
            if fits && !ordinary && !self.known.iter().any(|known| known == value) {
                self.known.truncate(MAX_KNOWN - 1);
                let place = self.known.partition_point(|known| known.len() > value.len());
                self.known.insert(place, value.into());
                learnt = true;
            }
        }
        learnt
    }

    /// The text without the secrets that it names or that are known, and without colour codes.
    pub fn mask(&self, text: &str) -> String {
        let mut masked = replaced(&without_colours(text), credentials);
        for value in &self.known {
            if masked.contains(value.as_str()) {
                masked = masked.replace(value.as_str(), MASK);
            }
        }
        masked
    }

    /// Like [`Self::mask`], and without any word that looks random. It is for words that are kept
    /// as evidence of a rule, which never needs such a word. A summary does need its commit hashes.
    pub fn mask_excerpt(&self, text: &str) -> String {
        replaced(&self.mask(text), random::words)
    }
}

/// Whether `text` names a secret that an excerpt would keep if it stood alone, as `Hunter2` would.
pub fn names_inconspicuous_secret(text: &str) -> bool {
    let mut named = Secrets::default();
    named.learn(text);
    named.known.iter().any(|value| Secrets::default().mask_excerpt(value) != MASK)
}

/// Gives ranges of a text whose full-width forms and quotation marks are ASCII, in any order.
type Finder = fn(&str) -> Vec<Range<usize>>;

fn replaced(text: &str, finder: Finder) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in find(text, finder) {
        masked.push_str(text.get(copied..secret.start).unwrap_or_default());
        masked.push_str(MASK);
        copied = secret.end;
    }
    masked + text.get(copied..).unwrap_or_default()
}

/// Where in `text` the finder's secrets are, in order and apart.
fn find(text: &str, finder: Finder) -> Vec<Range<usize>> {
    let plain: Cow<str> =
        if text.is_ascii() { text.into() } else { text.chars().map(plain_form).collect() };
    let mut found = finder(&plain);
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    // The two texts have the same number of characters, but not of bytes.
    let mut places = plain.char_indices().zip(text.char_indices()).peekable();
    let mut in_text = |place| {
        while places.next_if(|((at, _), _)| *at < place).is_some() {}
        places.peek().map_or(text.len(), |(_, (at, _))| *at)
    };
    found.into_iter().map(|range| in_text(range.start)..in_text(range.end)).collect()
}

fn plain_form(char: char) -> char {
    match char {
        '！'..='～' => char::from_u32(u32::from(char) - 0xfee0).unwrap_or(char),
        '「' | '」' | '『' | '』' | '“' | '”' | '„' | '«' | '»' => '"',
        '‘' | '’' => '\'',
        '\u{a0}' | '\u{3000}' => ' ',
        _ => char,
    }
}

fn credentials(text: &str) -> Vec<Range<usize>> {
    [
        by_words(text),
        names::named_afterwards(text),
        shapes::private_keys(text),
        shapes::listed_tokens(text),
    ]
    .concat()
}

/// The secrets that a word is, or that follow it.
fn by_words(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut place = 0;
    while let Some(rest) = text.get(place..)
        && let Some(first) = rest.chars().next()
    {
        let word = rest.split(|char| !is_word_char(char)).next().unwrap_or_default();
        let secret = secret_at(text.get(..place).unwrap_or_default(), rest, word);
        let secret = secret.map(|secret| place + secret.start..place + secret.end);
        let next_word = place + word.len().max(first.len_utf8());
        place = secret.as_ref().map_or(next_word, |secret| secret.end);
        found.extend(secret);
    }
    found
}

/// The secret that `word`, at the start of `text`, is or introduces.
fn secret_at(before: &str, text: &str, word: &str) -> Option<Range<usize>> {
    let token = word.trim_end_matches('.');
    if text.starts_with("://") {
        let is_value = |value| names::is_value(value, 1);
        shapes::in_url(text).filter(|secret| text.get(secret.clone()).is_some_and(is_value))
    } else if shapes::is_token(token) {
        Some(0..token.len())
    } else {
        names::named(before, text, word)
    }
}

fn is_word_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || matches!(char, '_' | '-' | '.')
}
