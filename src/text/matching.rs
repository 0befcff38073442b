//! Finding a model's words, or their meaning, in what is really written.

use crate::text::{self, Likeness, Relation, Terms, WORD, statements, words_of};

/// A sentence, a rule or a quote is no longer than this.
pub const MAX_LINE_LENGTH: usize = 400;
/// Shorter words than these are found in any text, and prove nothing.
const LEAST_QUOTE_BYTES: usize = 4;
/// The overlap that a heading or a line of code needs: sharing a subject with it says little.
const NEARLY_ALL: u32 = 75;

/// A rule or a hint, ready to be compared with many others.
pub struct Claim {
    terms: Terms,
    letters: String,
}

/// The sentences and lines of a layer, each ready to be compared, and whether it is a sentence.
pub struct Written(Vec<(String, Claim, bool)>);

impl Written {
    pub fn of(layer: &str) -> Self {
        let sentences = statements(layer).into_iter().map(|it| {
            let Claim { terms, letters } = Claim::new(&it.text);
            // "Use npm" under "Don't" says what "Never use npm" says.
            let terms = if it.forbidden && !terms.directive { terms.denied() } else { terms };
            (it.text, Claim { terms, letters }, it.prose)
        });
        // A rule may run over two sentences.
        let has_two =
            |line: &&str| line.trim_end_matches('。').contains('。') || line.contains(". ");
        let lines = text::lines(layer).map(words_of).filter(has_two);
        Self(sentences.chain(lines.map(|line| (line.into(), Claim::new(line), false))).collect())
    }
}

impl Claim {
    pub fn new(words: &str) -> Self {
        Self { terms: Terms::of(words), letters: text::letters(words) }
    }

    pub fn compare(&self, known: &str) -> Option<Likeness> {
        self.compare_read(&Self::new(known))
    }

    fn compare_read(&self, known: &Self) -> Option<Likeness> {
        // Some sentences, such as "Keep it up", have no terms at all.
        let same = Likeness { relation: Relation::Same, overlap: 100 };
        self.terms.compare(&known.terms).or((known.letters == self.letters).then_some(same))
    }

    /// Whether each only rewords the other.
    pub fn is_same_as(&self, other: &str) -> bool {
        let is_same = |it: Likeness| it.relation == Relation::Same;
        text::letters(other) == self.letters
            || self.compare(other).is_some_and(is_same)
                && Terms::of(other).compare(&self.terms).is_some_and(is_same)
    }

    /// The sentence or line of `layer` on the same subject, if there is one.
    pub fn closest(&self, layer: &str) -> Option<(Likeness, String)> {
        self.closest_in(&Written::of(layer))
    }

    pub fn closest_in(&self, Written(lines): &Written) -> Option<(Likeness, String)> {
        let alike = lines.iter().filter_map(|(line, known, is_sentence)| {
            let likeness = self.compare_read(known)?;
            (*is_sentence || likeness.overlap >= NEARLY_ALL).then_some((likeness, line))
        });
        let (likeness, line) = alike
            .max_by_key(|(likeness, _)| (likeness.overlap, likeness.relation == Relation::Same))?;
        Some((likeness, shown_line(line)))
    }

    /// The sentence of `layer` that it has most in common with, and how much: a word at least.
    pub fn most_shared_with(&self, layer: &str) -> Option<(u32, String)> {
        let sentences = statements(layer).into_iter().filter(|statement| statement.prose);
        let shares =
            sentences.map(|line| (self.terms.shared_with(&Terms::of(&line.text)), line.text));
        let (shared, line) = shares.max_by_key(|(shared, _)| *shared)?;
        (shared >= WORD).then(|| (shared, shown_line(&line)))
    }
}

fn shown_line(line: &str) -> String {
    text::one_line(text::head(line, MAX_LINE_LENGTH))
}

/// Whether `quote` is in `source`, whatever the case, spacing and punctuation.
pub fn is_quoted(quote: &str, source: &str) -> bool {
    let quote = text::letters(words_of(quote));
    quote.len() >= LEAST_QUOTE_BYTES && text::letters(source).contains(&quote)
}

/// The line of `layer` that `quote` was copied from.
pub fn quoted_line(quote: &str, layer: &str) -> Option<String> {
    if !is_quoted(quote, layer) {
        return None;
    }
    let holds = |line: &&str| is_quoted(quote, line);
    let sentences = statements(layer);
    let sentence = sentences.iter().map(|statement| statement.text.as_str()).find(holds);
    Some(shown_line(sentence.unwrap_or(words_of(quote))))
}
