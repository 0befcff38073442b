//! Laying out people's text under our headings, within a budget.

use crate::text::{self, is_fence};

pub const FOUNDATION: &str = "Foundation";
pub const MEMORY: &str = "Project Memory";
pub const SUMMARY: &str = "Session Summary";
pub const THEMES: &str = "Recurring Themes";
pub const EXCERPTS: &str = "Said By The Person";
pub const QUOTES: &str = "Said In Recent Conversations";
pub const EARLIER: &str = "Earlier Hints";
pub const DISMISSED: &str = "Dismissed Hints";
pub const MESSAGES: &str = "Recent Messages";
pub const STATEMENT: &str = "Latest Message";
pub const ACCEPTED: &str = "Accepted Hint";

const LAYERS: [&str; 3] = [FOUNDATION, MEMORY, SUMMARY];
const OTHERS: [&str; 8] =
    [THEMES, EXCERPTS, QUOTES, EARLIER, DISMISSED, MESSAGES, STATEMENT, ACCEPTED];
const GAP: &str = "\n[… part left out …]\n";
const CLOSING_FENCE: &str = "\n```";

/// A heading and the text under it.
pub type Section<'a> = (&'static str, &'a str);

/// Sections as one text, and the characters that each lost to the budget.
pub struct Document {
    pub text: String,
    pub cuts: Vec<(&'static str, usize)>,
}

/// Writes at most `budget` characters. An empty layer reads "(none)"; other empty sections go.
pub fn document(sections: &[Section], budget: usize) -> Document {
    let bodies = sections.iter().map(|(heading, body)| (*heading, as_data(body)));
    let bodies: Vec<_> =
        bodies.filter(|(heading, body)| !body.is_empty() || LAYERS.contains(heading)).collect();
    let frame = |heading: &str| heading.len() + "# \n(none)\n\n".len() + CLOSING_FENCE.len();
    let frames: usize = bodies.iter().map(|(heading, _)| frame(heading)).sum();
    let lengths: Vec<usize> = bodies.iter().map(|(_, body)| text::length(body)).collect();
    let share = fair_share(&lengths, budget.saturating_sub(frames));

    let mut document = Document { text: String::new(), cuts: Vec::new() };
    for ((heading, mut body), length) in bodies.into_iter().zip(lengths) {
        if length > share {
            // A file opens with what matters most and ends with what is newest.
            let half = share.saturating_sub(text::length(GAP)) / 2;
            let tail = text::tail(&body, half).trim_start_matches(['#', ' ']);
            body = [text::head(&body, half), GAP, tail].concat();
            document.cuts.push((heading, length - 2 * half));
        }
        let open_fence = body.lines().filter(|line| is_fence(line)).count() % 2 == 1;
        let ending = if open_fence { CLOSING_FENCE } else { "" };
        let body = if body.is_empty() { "(none)" } else { &body };
        document.text.push_str(&format!("# {heading}\n{body}{ending}\n\n"));
    }
    document.text.truncate(document.text.trim_end().len());
    document
}

/// The most that one section may take, when short ones leave their room to the long ones.
fn fair_share(lengths: &[usize], room: usize) -> usize {
    let mut share = 0;
    for _ in lengths {
        let long = lengths.iter().filter(|length| **length > share).count();
        let taken: usize = lengths.iter().filter(|length| **length <= share).sum();
        share = share.max(room.saturating_sub(taken) / long.max(1));
    }
    share
}

/// The text with no heading that could end its section or pass for one of ours.
fn as_data(body: &str) -> String {
    let ours: Vec<String> = LAYERS.into_iter().chain(OTHERS).map(text::letters).collect();
    let mut data = String::with_capacity(body.len());
    for line in text::lines(body) {
        let start =
            line.trim_start_matches(|char: char| char.is_whitespace() || char == '\u{200b}');
        let title = start.trim_start_matches(['#', '＃']);
        if title.len() < start.len() && ours.contains(&text::letters(title)) {
            data.push_str("(heading) ");
            data.push_str(title.trim_start());
        } else if start.strip_prefix('#').is_some_and(|rest| rest.starts_with([' ', '\t'])) {
            data.push('#');
            data.push_str(start);
        } else if start.is_empty() || !start.trim_end().chars().all(|char| char == '=') {
            data.push_str(line.trim_end());
        }
        data.push('\n');
    }
    data.trim().into()
}
