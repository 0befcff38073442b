//! Choosing the words of a message or a summary that could show a rule.
//!
//! Each passage is one unbroken stretch of its source, so that it can be quoted.

use crate::text::markdown::{self, Block, Line};
use crate::text::{self, Terms, words_of};

/// Up to this length a message is kept whole: most rules are said as small requests, in no
/// telling words.
const WHOLE: usize = 300;
/// People seldom type more than this.
const TYPED: usize = 2_000;
const MAX_TITLE_LENGTH: usize = 40;
const MOST_FROM_ONE_TEXT: usize = 6;
/// The shortest passage that is kept. "Use uv" has enough letters, and "yes" has not.
const LEAST_LETTER_BYTES: usize = 5;

/// How a summary names the person.
const PERSON: &str = "user ユーザ 利用者";
/// How a summary says that the person wants something for good.
const WISH: &str = "always never must prefer prefers preferred preference preferences insists \
    insisted again reminded repeated repeatedly requires convention conventions constraints rule \
    rules policy 必ず 常に 毎回 禁止 好み 好む 再び 再度 何度 繰り返 指摘 規約 制約 方針 ルール";

/// What the person typed, without code, quotations and what looks pasted.
pub fn of_message(message: &str) -> Vec<&str> {
    let mut stretches = typed_stretches(message);
    if stretches.iter().map(|stretch| text::length(stretch.trim())).sum::<usize>() > WHOLE {
        // The request stands at one end or the other.
        let all: Vec<&str> = stretches.iter().flat_map(|stretch| sentences(stretch)).collect();
        let is_kept = |(place, sentence): &(usize, &&str)| {
            *place == 0 || *place + 1 == all.len() || Terms::of(sentence).directive
        };
        stretches = all.iter().enumerate().filter(is_kept).map(|(_, kept)| *kept).collect();
    }
    worth_keeping(stretches)
}

/// The sentences in which a summary reports what the person wants.
pub fn of_summary(summary: &str) -> Vec<&str> {
    let is_short = text::length(summary) <= WHOLE;
    let mut found = Vec::new();
    let mut under_wishes = false;
    for line in markdown::read(summary.split('\n')) {
        let words = words_of(line.text);
        let is_title = words.trim_end_matches('*').ends_with([':', '：']);
        if line.block == Block::Heading || line.block == Block::Text && is_title {
            under_wishes = text::length(words) <= MAX_TITLE_LENGTH && mentions(words, WISH);
        } else if line.block == Block::Text {
            found.extend(sentences(line.text).filter(|sentence| {
                is_short || under_wishes || mentions(sentence, PERSON) && mentions(sentence, WISH)
            }));
        }
    }
    worth_keeping(found)
}

/// The sentences of each line, without list markers.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let cut = text.lines().map(words_of).flat_map(|line| {
        let mut previous = ' ';
        line.split_inclusive(move |char| {
            let after_stop = matches!(std::mem::replace(&mut previous, char), '.' | '!' | '?');
            matches!(char, '。' | '！' | '？') || after_stop && char == ' '
        })
    });
    cut.map(str::trim).filter(|sentence| !sentence.is_empty())
}

fn worth_keeping(mut passages: Vec<&str>) -> Vec<&str> {
    passages.iter_mut().for_each(|passage| *passage = passage.trim());
    passages.retain(|passage| {
        text::length(passage) <= WHOLE && text::letters(passage).len() >= LEAST_LETTER_BYTES
    });
    passages.truncate(MOST_FROM_ONE_TEXT);
    passages
}

fn mentions(sentence: &str, words: &str) -> bool {
    let sentence = sentence.to_ascii_lowercase();
    let mut own = sentence.split(|char: char| !char.is_ascii_alphabetic());
    let mut unspaced = words.split(' ').filter(|word| !word.is_ascii());
    own.any(|own| words.split(' ').any(|word| word == own))
        || !sentence.is_ascii() && unspaced.any(|word| sentence.contains(word))
}

/// The runs of lines that the person seems to have typed.
fn typed_stretches(message: &str) -> Vec<&str> {
    let lines = markdown::read(message.split('\n'));
    let is_own = |line: &Line| line.block == Block::Text && !line.text.starts_with(['>', '＞']);
    let length: usize = lines.iter().filter(|it| is_own(it)).map(|it| text::length(it.text)).sum();

    let mut stretches = Vec::new();
    let (mut start, mut end) = (0, 0);
    let (mut after_colon, mut in_output) = (false, false);
    for line in &lines {
        let words = line.text.trim();
        // A heading opens a document. After "see this:", anything long but a list was pasted.
        let is_introduced = after_colon && is_own(line) && !line.in_list && !words.is_empty();
        if length > WHOLE && (is_introduced || line.block == Block::Heading) {
            break;
        }
        // Output goes on to the end of its paragraph.
        in_output = is_own(line) && !words.is_empty() && (in_output || is_output(line));
        let is_typed = is_own(line) && !in_output;
        let next = end + line.text.len() + 1;
        if !is_typed {
            stretches.extend(message.get(start..end));
            start = next;
        }
        end = next;
        if !words.is_empty() {
            after_colon = is_typed && words.ends_with([':', '：']);
            // Only the line that opens so long a message is likely to be the person's.
            if length > TYPED {
                break;
            }
        }
    }
    stretches.extend(message.get(start..end.min(message.len())));
    stretches
}

/// Whether a line looks like code, or like what a terminal shows.
fn is_output(line: &Line) -> bool {
    let is_symbol = |char| matches!(char, '$' | '|' | '{' | '<' | '\u{2300}'..='\u{23ff}' | '\u{2500}'..='\u{27bf}');
    let words = line.text.trim();
    let letters = words.chars().filter(|char| char.is_alphabetic()).count();
    words.starts_with(is_symbol)
        || starts_with_prompt(words)
        || !line.in_list && (line.text.starts_with("  ") || line.text.starts_with('\t'))
        || 2 * letters < words.chars().count()
}

/// Whether a line opens with a shell's prompt: `PS C:\app>`, `C:\app>`, `me@box:~$`, `me@box app %`.
fn starts_with_prompt(line: &str) -> bool {
    // An environment puts its name first, as in `(.venv)`.
    let named = line.strip_prefix('(').and_then(|rest| rest.split_once(") "));
    let line = named.map_or(line, |(_, rest)| rest);
    let path = line.strip_prefix("PS ").unwrap_or(line);
    let is_drive = matches!(path.as_bytes(), [b'A'..=b'Z', b':', b'\\', ..]);
    let is_powershell = path.len() < line.len() && path.starts_with(['/', '\\', '~']);
    let has_host = line
        .split(' ')
        .next()
        .and_then(|first| first.split_once('@'))
        .is_some_and(|(user, host)| !user.is_empty() && user.is_ascii() && !host.is_empty());
    let is_sign = |word: &str| word == "%" || word.ends_with(['$', '#']);
    (is_drive || is_powershell) && path.contains('>')
        || has_host && line.split(' ').take(3).any(is_sign)
        || line.starts_with("PS>")
        || line.starts_with("$ ")
}
