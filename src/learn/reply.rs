//! Reading a model's list of rules, in the form that was asked for or in a sloppier one.

use crate::memory::questions::reply::{self, NONE, is_silence, short_line};
use crate::text::{self, is_fence, words_of};

const MAX_RULES: usize = 300;
const MAX_CITATIONS: usize = 500;
const QUOTATION_MARKS: [(char, char); 3] = [('"', '"'), ('“', '”'), ('「', '」')];

/// One rule as the model gave it. Nothing in it has been checked.
#[derive(Default)]
pub struct Named {
    pub rule: String,
    pub citations: Vec<Citation>,
    pub memory_line: String,
    pub contradicts: bool,
}

/// A message's number, words from it, or both.
pub struct Citation {
    pub number: Option<usize>,
    pub quote: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Rule,
    Said,
    Quote,
    Memory,
    Conflict,
    /// One that we did not ask for and have no use for.
    Other,
}

const LABELS: [(Label, &str); 6] = [
    (Label::Rule, "rule ルール 規則"),
    (Label::Said, "said message messages evidence citations sources numbers 根拠 発言"),
    (Label::Quote, "quote quotes text 引用"),
    (Label::Memory, "memory"),
    (Label::Conflict, "conflict"),
    (Label::Other, "hint kind count conversations confidence reason why note file"),
];

/// The rules in a reply: none for `NONE`, and `None` if it cannot be read.
pub fn read(reply: &str) -> Option<Vec<Named>> {
    let answer = reply::answer(reply).ok().filter(|answer| !answer.is_empty())?;
    let mut rules: Vec<Named> = Vec::new();
    let mut last = Label::Other;
    for line in text::lines(&as_lines(answer)).filter(|line| !is_fence(line)) {
        let line = text::one_line(line);
        let line = words_of(line.trim_start_matches(['#', ' ']));
        let (label, words) = labelled(line).unwrap_or_else(|| {
            // A list goes on under its label, unless a line is a rule with its numbers behind it.
            let is_rule = !line.starts_with(['"', '“', '「']) && inline_numbers(line).is_some();
            let goes_on = last == Label::Quote
                || last == Label::Said && !line.starts_with(char::is_alphabetic);
            (
                if is_rule {
                    Label::Rule
                } else if goes_on {
                    last
                } else {
                    Label::Other
                },
                line,
            )
        });
        last = label;
        if label == Label::Rule && !words.is_empty() && rules.len() < MAX_RULES {
            let (rule, numbers) = inline_numbers(words).unwrap_or((words, ""));
            let rule = short_line(rule).unwrap_or_default();
            rules.push(Named { rule, citations: citations(numbers), ..Named::default() });
        }
        let Some(named) = rules.last_mut().filter(|_| !is_silence(words)) else { continue };
        match label {
            Label::Said => named.citations.extend(citations(words)),
            Label::Quote if words.starts_with(['"', '“', '「', '[']) => {
                named.citations.extend(citations(words));
            }
            Label::Quote => {
                named.citations.push(Citation { number: None, quote: Some(words.into()) })
            }
            Label::Memory | Label::Conflict => {
                (named.memory_line, named.contradicts) = (words.into(), label == Label::Conflict);
            }
            Label::Rule | Label::Other => {}
        }
        named.citations.truncate(MAX_CITATIONS);
    }
    rules.retain(|named| !named.rule.is_empty());
    (!rules.is_empty() || reply::lines(answer) == Err(NONE)).then_some(rules)
}

/// JSON, or fields with bars between them, as one field a line.
fn as_lines(answer: &str) -> String {
    let mut lines = answer.to_owned();
    let mut swap = |from, to| lines = lines.replace(from, to);
    swap("| SAID", "\nSAID");
    if answer.contains("\"rule\"") {
        for (from, to) in [("{", "\n"), ("}", "\n"), ("\",", "\"\n"), ("],", "]\n"), ("\\\"", "'")]
        {
            swap(from, to);
        }
    }
    lines
}

fn labelled(line: &str) -> Option<(Label, &str)> {
    let (name, words) = line.split_once([':', '：'])?;
    let words = if name.matches("**").count() == 1 { words.trim_start_matches('*') } else { words };
    let name = text::letters(name);
    let name = name.trim_end_matches(|char: char| char.is_ascii_digit());
    let (label, _) =
        LABELS.iter().find(|(_, names)| names.split(' ').any(|known| known == name))?;
    Some((*label, words.trim()))
}

/// Splits "Use pnpm. [4, 17]".
fn inline_numbers(line: &str) -> Option<(&str, &str)> {
    let (rule, numbers) =
        line.trim_end_matches('.').strip_suffix([']', ')'])?.rsplit_once(['[', '('])?;
    let are_numbers = numbers.contains(',')
        && numbers
            .trim_start_matches("messages")
            .chars()
            .all(|char| "0123456789, #".contains(char));
    (are_numbers && rule.contains(char::is_alphabetic)).then_some((rule.trim(), numbers))
}

/// The numbers and quotations in a line. A quotation belongs to the number just before it.
fn citations(mut line: &str) -> Vec<Citation> {
    let mut found: Vec<Citation> = Vec::new();
    let mut may_belong = false;
    while let Some(first) = line.chars().next() {
        let mut rest = line.get(first.len_utf8()..).unwrap_or_default();
        if let Some((_, close)) = QUOTATION_MARKS.iter().find(|(open, _)| *open == first) {
            let quote;
            (quote, rest) = rest.split_once(*close).unwrap_or((rest, ""));
            match (quote.parse().ok(), found.last_mut().filter(|_| may_belong)) {
                (Some(number), _) => found.push(Citation { number: Some(number), quote: None }),
                (None, Some(numbered)) => numbered.quote = Some(quote.into()),
                (None, None) => found.push(Citation { number: None, quote: Some(quote.into()) }),
            }
            may_belong = false;
        } else if first.is_numeric() {
            rest = line.trim_start_matches(char::is_numeric);
            let digits = text::folded(line.strip_suffix(rest).unwrap_or_default());
            found.push(Citation { number: digits.parse().ok(), quote: None });
            may_belong = true;
        } else if first.is_alphabetic() && !found.is_empty() && !line.starts_with("and ") {
            // The numbers in a remark, or in words copied without marks, cite nothing.
            let word = line.trim_start_matches(char::is_alphabetic);
            if !word.starts_with(char::is_numeric) {
                rest = line.trim_start_matches(|char| !",\"“「".contains(char));
            }
        } else if line.starts_with("and ") {
            rest = line.trim_start_matches("and ");
        }
        line = rest;
    }
    found
}
