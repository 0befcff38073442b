//! Checking a model's words against what is really written, and what was said before.

pub use super::language::words_of;
use super::language::{Likeness, Relation, Terms, WORD, statements, text};
use super::ledger::{Kind, Ledger, Record};
use super::reply::MAX_LINE_LENGTH;

/// Shorter words than these are found in any text, and prove nothing.
const LEAST_QUOTE_BYTES: usize = 4;
/// A short sentence of a hint, such as "Keep it?", may well be the person's own.
const LEAST_ECHO_BYTES: usize = 16;
/// The overlap that a heading or a line of code needs: sharing a subject with it says little.
const NEARLY_ALL: u32 = 75;
const MAX_ECHOED_HINTS: usize = 100;

const DISAGREEMENT: [(&str, &str); 2] = [
    (" This seems to disagree with an existing line: “", "”"),
    (" なお、既存の「", "」とは食い違うようです。"),
];

/// A rule or a hint, ready to be compared with many others.
pub struct Claim {
    terms: Terms,
    letters: String,
}

/// The sentence of a text that is most like a claim.
pub struct Closest {
    pub likeness: Likeness,
    pub line: String,
}

impl Claim {
    pub fn new(words: &str) -> Self {
        Self { terms: Terms::of(words), letters: text::letters(words) }
    }

    fn compare(&self, known: &str) -> Option<Likeness> {
        // Some sentences, such as "Keep it up", have no terms at all.
        let identical = || text::letters(known) == self.letters;
        let same = Likeness { relation: Relation::Same, overlap: 100 };
        self.terms.compare(&Terms::of(known)).or_else(|| identical().then_some(same))
    }

    /// The sentence or line of `layer` on the same subject, if there is one.
    pub fn closest(&self, layer: &str) -> Option<Closest> {
        let sentences = statements(layer);
        let sentences = sentences.iter().map(|statement| (&*statement.text, statement.prose));
        // A rule may run over two sentences.
        let has_two =
            |line: &&str| line.trim_end_matches('。').contains('。') || line.contains(". ");
        let lines = text::lines(layer).map(words_of).filter(has_two).map(|line| (line, false));
        let alike = sentences.chain(lines).filter_map(|(line, is_sentence)| {
            let likeness = self.compare(line)?;
            (is_sentence || likeness.overlap >= NEARLY_ALL).then_some((likeness, line))
        });
        let (likeness, line) = alike
            .max_by_key(|(likeness, _)| (likeness.overlap, likeness.relation == Relation::Same))?;
        Some(Closest { likeness, line: shown_line(line) })
    }

    /// The sentence of `layer` that it has most in common with, and how much: a word at least.
    pub fn nearest(&self, layer: &str) -> Option<(u32, String)> {
        let sentences = statements(layer).into_iter().filter(|statement| statement.prose);
        let shares =
            sentences.map(|line| (self.terms.shared_with(&Terms::of(&line.text)), line.text));
        let (shared, line) = shares.max_by_key(|(shared, _)| *shared)?;
        (shared >= WORD).then(|| (shared, shown_line(&line)))
    }

    /// Whether it says what `record` said, in its rule or in its sentence.
    pub fn repeats(&self, record: &Record) -> bool {
        let by_rule = record.rule.as_deref().and_then(|rule| self.compare(rule));
        let likeness = by_rule.or_else(|| self.compare(own_words(record)));
        likeness.is_some_and(|likeness| likeness.relation == Relation::Same)
    }
}

/// The sentence with a gentle word on the line that it reverses.
pub fn with_disagreement(sentence: &str, line: &str) -> String {
    let [english, japanese] = DISAGREEMENT;
    let ((before, after), stop) =
        if text::is_japanese(sentence) { (japanese, "。") } else { (english, ".") };
    let stop = if sentence.ends_with(char::is_alphanumeric) { stop } else { "" };
    [sentence, stop, before, line, after].concat()
}

/// What the model said, without what [`with_disagreement`] added.
pub fn own_words(record: &Record) -> &str {
    let own = DISAGREEMENT.iter().find_map(|(before, _)| record.content.split_once(before));
    own.map_or(&record.content, |(own, _)| own)
}

fn shown_line(line: &str) -> String {
    text::one_line(text::head(line, MAX_LINE_LENGTH))
}

/// Whether `quote` is in the text that has these [`text::letters`].
pub fn is_quoted(quote: &str, letters: &str) -> bool {
    let quote = text::letters(words_of(quote));
    quote.len() >= LEAST_QUOTE_BYTES && letters.contains(&quote)
}

/// The line of `layer` that `quote` was copied from.
pub fn quoted_line(quote: &str, layer: &str) -> Option<String> {
    if !is_quoted(quote, &text::letters(layer)) {
        return None;
    }
    let holds = |line: &&str| is_quoted(quote, &text::letters(line));
    let sentences = statements(layer);
    let sentence = sentences.iter().map(|statement| statement.text.as_str()).find(holds);
    Some(shown_line(sentence.unwrap_or(words_of(quote))))
}

/// Our own hints, as a summary would quote them.
pub struct Echoes(Vec<String>);

impl Echoes {
    pub fn of(ledger: &Ledger) -> Self {
        let hints = ledger.records().iter().rev().filter(|record| record.kind != Kind::Proposal);
        let sentences = hints.take(MAX_ECHOED_HINTS).flat_map(|hint| statements(own_words(hint)));
        let letters = sentences.map(|sentence| text::letters(&sentence.text));
        Self(letters.filter(|letters| letters.len() >= LEAST_ECHO_BYTES).collect())
    }

    pub fn are_in(&self, sentence: &str) -> bool {
        !self.0.is_empty() && {
            let letters = text::letters(sentence);
            self.0.iter().any(|echo| letters.contains(echo.as_str()))
        }
    }

    /// Whether `quote` is also found somewhere that does not quote a hint.
    pub fn leave(&self, quote: &str, source: &str) -> bool {
        let sentences = statements(source);
        let (ours, others): (Vec<_>, Vec<_>) = sentences
            .iter()
            .map(|statement| statement.text.as_str())
            .partition(|sentence| self.are_in(sentence));
        ours.is_empty() || is_quoted(quote, &text::letters(&others.concat()))
    }
}
