//! Fixed English phrases in a text, found with nothing to compile.
//!
//! A phrase is words in lower case with spaces between. `a|b` is either word, and `*` is any one.

/// The words of a text, in lower case and without punctuation.
pub struct Words(Vec<String>);

impl Words {
    /// Splits `text`. Names such as `update_plan` and `T-1a` stay whole, and `don't` is `dont`.
    pub fn of(text: &str) -> Self {
        let text = text.replace(['\'', '’'], "").to_ascii_lowercase();
        let words = text.split(|char: char| !char.is_alphanumeric() && !"_-".contains(char));
        let words = words.map(|word| word.trim_matches(['_', '-'])).filter(|word| !word.is_empty());
        Self(words.map(Into::into).collect())
    }

    /// The first word, or `""`.
    pub fn first(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    /// Whether they begin with one of `phrases`.
    pub fn start_with(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.end_of(phrase, 0).is_some())
    }

    /// Whether one of `phrases` stands anywhere in them.
    pub fn hold(&self, phrases: &[&str]) -> bool {
        (0..self.0.len()).any(|at| phrases.iter().any(|phrase| self.end_of(phrase, at).is_some()))
    }

    /// Whether they are one of `phrases` and no more.
    pub fn are(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.end_of(phrase, 0) == Some(self.0.len()))
    }

    /// The same without any of these words.
    pub fn without(mut self, fillers: &[&str]) -> Self {
        self.0.retain(|word| !fillers.contains(&word.as_str()));
        self
    }

    fn end_of(&self, phrase: &str, start: usize) -> Option<usize> {
        phrase.split(' ').try_fold(start, |at, choices| {
            let word = self.0.get(at)?;
            (choices == "*" || choices.split('|').any(|choice| choice == word)).then_some(at + 1)
        })
    }
}
