//! Taking the rules out of a model's reply, and checking them against what was really said.

use std::cell::LazyCell;

use super::notes::{Finding, Notes};
use crate::memory::layers::Layers;
use crate::project::evidence::distinct;
use crate::project::{Kind, Suggestion, SuggestionLog};
use crate::text::matching::quoted_line;
use crate::text::reply::{self, Line};
use crate::text::secrets::MASK;
use crate::text::{self, words_of};

const MAX_RULES: usize = 300;
const MAX_CITATIONS: usize = 500;
const QUOTATION_MARKS: [(char, char); 3] = [('"', '"'), ('“', '”'), ('「', '」')];
/// Shorter words than these are found in many messages, and prove nothing.
const LEAST_QUOTE_BYTES: usize = 7;

/// One rule as the model gave it. Nothing in it has been checked.
#[derive(Default)]
struct Named {
    finding: Finding,
    citations: Vec<Citation>,
    /// The known or declined rule that the model takes it for.
    same: String,
}

/// A message's number, words from it, or both.
struct Citation {
    number: Option<usize>,
    quote: Option<String>,
}

/// Takes in the reply to the prompt that held the passages `shown`. Tells whether all of it could
/// be read.
pub fn take(
    notes: &mut Notes,
    shown: &[usize],
    reply: &str,
    layers: &Layers,
    log: &SuggestionLog,
) -> bool {
    let lines = reply::lines(reply).unwrap_or_default();
    let rules = rules_in(&lines);
    if rules.is_empty() {
        let has_words = lines.iter().any(|line| line.words.contains(char::is_alphabetic));
        let says_none = matches!(&*lines, [only] if reply::is_silence(&only.words));
        return has_words && (says_none || reply::are_silent(&lines));
    }
    let is_whole = !is_cut_short(&lines) && rules.iter().all(|it| !it.citations.is_empty());

    let passages = &notes.evidence.passages;
    let letters: LazyCell<Vec<_>, _> =
        LazyCell::new(|| passages.iter().map(|it| text::letters(&it.text)).collect());
    let cited = |Citation { number, quote }: &Citation| -> Vec<usize> {
        let numbered = number.and_then(|number| shown.get(number.checked_sub(1)?)).copied();
        let Some(quote) = quote.as_deref().map(text::letters) else {
            return numbered.into_iter().collect();
        };
        let holds = |passage: &usize| letters.get(*passage).is_some_and(|it| it.contains(&quote));
        match numbered.filter(holds) {
            Some(passage) => vec![passage],
            None if quote.len() < LEAST_QUOTE_BYTES => Vec::new(),
            None => (0..letters.len()).filter(holds).collect(),
        }
    };
    let check = |Named { finding, citations, same }| {
        let decided = log.already_made(Kind::Hint).filter(|it| it.is_decided());
        let known = notes.findings.iter().map(|it| it.rule.as_str());
        let same = text::letters(&same);
        let is_meant = |rule: &&str| !same.is_empty() && text::letters(rule) == same;
        let meant = known.chain(decided.map(Suggestion::words)).find(is_meant);
        let written = [&layers.memory, &layers.foundation];
        let memory_line = written.iter().find_map(|it| quoted_line(&finding.memory_line, it));
        Finding {
            rule: meant.map_or(finding.rule, Into::into),
            passages: distinct(citations.iter().flat_map(cited).collect()),
            memory_line: memory_line.unwrap_or_default(),
            ..finding
        }
    };
    let mut findings: Vec<_> = rules.into_iter().map(check).collect();
    findings.retain(|it| !it.rule.contains(MASK) && !it.passages.is_empty());
    findings.into_iter().for_each(|finding| notes.add_finding(finding));
    is_whole
}

fn rules_in(lines: &[Line]) -> Vec<Named> {
    let mut rules: Vec<Named> = Vec::new();
    let mut last = "";
    for Line { label, words } in lines {
        let words = words_of(words);
        // A list goes on under its label, unless a line is a rule with its numbers behind it.
        last = match (*label, last) {
            ("", _) if !is_quotation(words) && inline_numbers(words).is_some() => "rule",
            ("", "quote") => last,
            ("", "said") if !words.starts_with(char::is_alphabetic) => last,
            (label, _) => label,
        };
        if last == "rule" && rules.len() < MAX_RULES {
            let (rule, numbers) = inline_numbers(words).unwrap_or((words, ""));
            let rule = reply::short_line(rule).unwrap_or_default();
            let finding = Finding { rule, ..Finding::default() };
            rules.push(Named { finding, citations: citations(numbers), same: String::new() });
        }
        let Some(named) = rules.last_mut().filter(|_| !reply::is_silence(words)) else { continue };
        let finding = &mut named.finding;
        match last {
            "said" if words.len() > LEAST_QUOTE_BYTES && citations(words).is_empty() => {
                named.citations.push(Citation { number: None, quote: Some(words.into()) });
            }
            "quote" if !is_quotation(words) && !words.starts_with('[') => {
                named.citations.push(Citation { number: None, quote: Some(words.into()) });
            }
            "said" | "quote" => named.citations.extend(citations(words)),
            "memory" | "conflict" => {
                (finding.memory_line, finding.contradicts) = (words.into(), last == "conflict");
            }
            "same" => named.same = words.into(),
            "scope" => finding.is_personal = text::letters(words).starts_with("personal"),
            _ => {}
        }
        named.citations.truncate(MAX_CITATIONS);
    }
    rules.retain(|named| !named.finding.rule.is_empty());
    rules
}

/// Whether the reply ends inside a label, or inside a list of numbers.
fn is_cut_short(lines: &[Line]) -> bool {
    lines.last().is_some_and(|Line { label, words }| match *label {
        "" => "RULE".starts_with(words.as_str()),
        "rule" => words.is_empty(),
        "said" => words.ends_with([',', '-']),
        _ => false,
    })
}

fn is_quotation(words: &str) -> bool {
    QUOTATION_MARKS.iter().any(|(open, _)| words.starts_with(*open))
}

/// Splits "Use pnpm. [4, 17]".
fn inline_numbers(line: &str) -> Option<(&str, &str)> {
    let (rule, numbers) =
        line.trim_end_matches('.').strip_suffix([']', ')'])?.rsplit_once(['[', '('])?;
    let is_part = |char| "0123456789, #".contains(char);
    let are_numbers =
        numbers.contains(',') && numbers.trim_start_matches("messages").chars().all(is_part);
    (are_numbers && rule.contains(char::is_alphabetic)).then_some((rule.trim(), numbers))
}

/// The number that `text` starts with, and the rest.
fn number_at(text: &str) -> (Option<usize>, &str) {
    let rest = text.trim_start_matches(char::is_numeric);
    (text::folded(text.strip_suffix(rest).unwrap_or_default()).parse().ok(), rest)
}

/// The numbers, ranges and quotations in a line. A quotation belongs to the number just before it.
fn citations(mut line: &str) -> Vec<Citation> {
    let numbered = |number| Citation { number, quote: None };
    let mut found: Vec<Citation> = Vec::new();
    let mut may_belong = false;
    while let Some(first) = line.chars().next().filter(|_| found.len() < MAX_CITATIONS) {
        let mut rest = line.get(first.len_utf8()..).unwrap_or_default();
        if let Some((_, close)) = QUOTATION_MARKS.iter().find(|(open, _)| *open == first) {
            let quote;
            (quote, rest) = rest.split_once(*close).unwrap_or((rest, ""));
            match (quote.parse().ok(), found.last_mut().filter(|_| may_belong)) {
                (Some(number), _) => found.push(numbered(Some(number))),
                (None, Some(numbered)) => numbered.quote = Some(quote.into()),
                (None, None) => found.push(Citation { number: None, quote: Some(quote.into()) }),
            }
            may_belong = false;
        } else if first.is_numeric() {
            let number;
            (number, rest) = number_at(line);
            found.push(numbered(number));
            let dashed = rest.trim_start().strip_prefix(['-', '–', '~', '〜', '～']);
            if let (Some(from), Some((Some(to), _))) =
                (number, dashed.map(|it| number_at(it.trim_start())))
            {
                found.extend((from..to).skip(1).take(MAX_CITATIONS).map(Some).map(numbered));
            }
            may_belong = true;
        } else if line.starts_with("and ") {
            rest = line.trim_start_matches("and ");
        } else if first.is_alphabetic() && !found.is_empty() {
            // The numbers in a remark, or in words copied without marks, cite nothing.
            if !line.trim_start_matches(char::is_alphabetic).starts_with(char::is_numeric) {
                rest = line.trim_start_matches(|char| !",\"“「".contains(char));
            }
        }
        line = rest;
    }
    found
}
