//! Masking credentials before text reaches a prompt, a hint, an event or a snapshot.

mod names;
mod shapes;

use std::ops::Range;

pub use shapes::use_secret_rules;

use crate::text::without_colours;

/// What stands in a secret's place.
pub const MASK: &str = "[secret]";

/// How many values are known again in prose. Beside its name, any number of them is masked.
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
        for value in find(text).into_iter().filter_map(|range| text.get(range)) {
            // Masking a password such as "postgres" everywhere would take the word out of prose.
            let ordinary = value.len() < 12 && value.bytes().all(|byte| byte.is_ascii_lowercase());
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
        let text = &without_colours(text);
        let mut masked = String::with_capacity(text.len());
        let mut copied = 0;
        for secret in find(text) {
            masked.push_str(text.get(copied..secret.start).unwrap_or_default());
            masked.push_str(MASK);
            copied = secret.end;
        }
        masked.push_str(text.get(copied..).unwrap_or_default());
        for value in &self.known {
            if masked.contains(value.as_str()) {
                masked = masked.replace(value.as_str(), MASK);
            }
        }
        masked
    }
}

/// Where the secrets are, in order and apart.
fn find(text: &str) -> Vec<Range<usize>> {
    let found = [by_words(text), shapes::private_keys(text), shapes::listed_tokens(text)].concat();
    if found.len() < 2 {
        return found;
    }
    // Marking the bytes joins the finds that overlap.
    let mut is_secret = vec![false; text.len()];
    for range in found {
        is_secret.get_mut(range).unwrap_or_default().fill(true);
    }
    let mut end = 0;
    let runs = is_secret.chunk_by(|one, next| one == next).filter_map(|run| {
        end += run.len();
        run.first()?.then_some(end - run.len()..end)
    });
    runs.collect()
}

/// Patterns are tried only at the words that call for them: searching all the text is too slow.
fn by_words(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut place = 0;
    while let Some(rest) = text.get(place..)
        && let Some(first) = rest.chars().next()
    {
        let word = rest.split(|char| !is_word_char(char)).next().unwrap_or_default();
        let secret = secret_at(rest, word).map(|secret| place + secret.start..place + secret.end);
        let next_word = place + word.len().max(first.len_utf8());
        place = secret.as_ref().map_or(next_word, |secret| secret.end);
        found.extend(secret);
    }
    found
}

/// The secret that `word`, at the start of `text`, is or introduces.
fn secret_at(text: &str, word: &str) -> Option<Range<usize>> {
    let token = word.trim_end_matches('.');
    if text.starts_with("://") {
        let is_value = |value| names::is_value(value, 1);
        shapes::in_url(text).filter(|secret| text.get(secret.clone()).is_some_and(is_value))
    } else if shapes::is_token(token) {
        Some(0..token.len())
    } else {
        names::named(text, word)
    }
}

fn is_word_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || matches!(char, '_' | '-' | '.')
}
