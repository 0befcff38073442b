//! Where in a Markdown file a new rule means what it says.
//!
//! A list takes its meaning from the headings over it and from the line that leads into it. Under
//! "Don't" a rule is inverted, and under "Testing" it is narrowed.

use std::ops::Range;

use super::markdown::{Block, Line, words_of};
use super::pattern::Pattern;
use super::terms::Terms;
use crate::text;

/// No heading that we could take for general is longer.
const TITLE_LENGTH: usize = 80;

/// In a title's letters, the words that narrow nothing. The group holds those that mean rules.
static GENERAL: Pattern = Pattern::new(
    r"(?x)^(?: ( rule | convention | guideline | guidance | instruction | note | preference
            | principle | standard | practice | memory | polic(?:y|ie) | general | always
            | ルール | 規約 | 規則 | 方針 | 指針 | 注意 | 原則 | 指示 | ガイドライン | メモリ? | 全般 )
        | s | and | the | these | for | our | other | please | follow(?:ing)? | working | work
        | development | coding | code | project | repository | repo | team | agent | important
        | best | core | basic | common | additional | key | ground
        | 開発 | コーディング | コード | 基本 | 一般 | 共通 | 作業 | プロジェクト | 重要 | 事項 | 点
        | 他 | 以下 | 従 | [0-9ぁ-ん] )+$",
);
static NEGATIVE: Pattern = Pattern::new(
    r"(?x) n['’]t | \b(?:donts?|not?|never|ng|bad|wrong|banned)\b | avoid | forbid | prohibit
        | anti.?pattern | deprecated | 禁 | ない | ません | 不可 | 避け | ダメ | だめ | 非推奨
        | アンチ | べからず | ❌ | 🚫",
);

/// Where the rule goes.
pub enum Place {
    /// At the end of the file.
    End,
    /// After the last of these lines, which are a list.
    List(Range<usize>),
    /// At the end of the file, under a heading of this level that is yet to be written.
    NewSection(usize),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    Wrong,
    /// About the rule's own subject.
    Topical,
    General,
}

/// Prefers the end of the file, then a list on the rule's subject, then the last general list.
pub fn place_for(rule: &str, lines: &[Line]) -> Place {
    let rule = Terms::of(rule);
    let enclosed = enclosed(lines);
    let heading_at = |at| heading(lines, at);
    let has_title = (0..lines.len()).filter(|at| heading_at(*at) == Some(1)).count() == 1;
    // The fit under the latest heading of each level; 0 is the start of the file.
    let mut fits = vec![(0, Fit::General)];
    let mut lead_in: Option<&str> = None;
    let (mut topical, mut general, mut list) = (None, None, None);
    let fit_under = |fits: &[(usize, Fit)], lead_in: Option<&str>| match fits.last() {
        Some((_, fit)) if *fit != Fit::Wrong && !lead_in.is_some_and(narrows) => *fit,
        _ => Fit::Wrong,
    };

    for (at, (line, enclosed)) in lines.iter().zip(enclosed).enumerate() {
        let words = line.text.trim();
        if let Some(level) = heading_at(at) {
            let is_title = has_title && level == 1 && fits.len() == 1;
            fits.retain(|(above, _)| *above < level);
            let above = fit_under(&fits, None);
            let own = if above == Fit::Wrong { above } else { fit(words, is_title, &rule) };
            fits.push((level, if own < above { own } else { above }));
            (lead_in, list) = (None, None);
        } else if enclosed || line.text.starts_with('<') {
            list = None;
        } else if line.in_list && !words.is_empty() {
            let (start, fit) = *list.get_or_insert_with(|| (at, fit_under(&fits, lead_in)));
            // A table of contents, a checklist or a list of imports holds no rules.
            let is_index = || lines.get(start).is_some_and(|it| is_pointer(words_of(it.text)));
            match fit {
                Fit::General if !is_index() => general = Some(start..at + 1),
                Fit::Topical if !is_index() => topical = Some(start..at + 1),
                _ => {}
            }
        } else if words.contains(char::is_alphanumeric) || line.block != Block::Text {
            (lead_in, list) = (Some(words).filter(|_| line.block == Block::Text), None);
        } else if !words.is_empty() {
            list = None;
        }
    }

    if fit_under(&fits, lead_in) == Fit::General {
        return Place::End;
    }
    let is_under_wrong_top = fits.contains(&(1, Fit::Wrong)) || fits.contains(&(1, Fit::Topical));
    let level = if is_under_wrong_top { 1 } else { 2 };
    topical.or(general).map_or(Place::NewSection(level), Place::List)
}

/// The level of the heading on a line, be it marked with `#` or underlined.
fn heading(lines: &[Line], at: usize) -> Option<usize> {
    let line = lines.get(at).filter(|line| !line.in_list)?;
    let words = line.text.trim();
    if line.block == Block::Heading {
        return Some(words.len() - words.trim_start_matches('#').len()).filter(|level| *level > 0);
    }
    let under = lines.get(at + 1)?.text.trim();
    let is_drawn = |mark| under.len() >= 3 && under.bytes().all(|byte| byte == mark);
    // A sentence above a divider, or the last field of front matter, is no heading.
    let is_name = line.block == Block::Text
        && words.ends_with(|char: char| !".。>-".contains(char))
        && !words.contains(": ");
    [b'=', b'-'].into_iter().position(is_drawn).filter(|_| is_name).map(|level| level + 1)
}

fn fit(heading: &str, is_title: bool, rule: &Terms) -> Fit {
    if is_negative(heading) {
        Fit::Wrong
    } else if is_title || is_general(heading) {
        Fit::General
    } else if Terms::of(heading).is_subject_of(rule) {
        Fit::Topical
    } else {
        Fit::Wrong
    }
}

/// Whether a heading does nothing but say no to what is listed under it.
pub fn forbids(heading: &str) -> bool {
    const TITLES: &str = "dont donts donot never neverdo avoid forbidden prohibited whatnottodo \
        thingstoavoid 禁止 禁止事項 やらないこと してはいけないこと やってはいけないこと";
    let letters = text::letters(text::head(heading, TITLE_LENGTH));
    TITLES.split(' ').any(|title| title == letters)
}

fn is_negative(title: &str) -> bool {
    NEGATIVE.captures(&text::folded(text::head(title, TITLE_LENGTH))).is_some()
}

fn is_general(title: &str) -> bool {
    let letters = text::letters(text::head(title, TITLE_LENGTH));
    GENERAL.captures(&letters).is_some_and(|words| words.get(1).is_some())
}

/// Whether a line of prose gives the list after it a meaning of its own.
fn narrows(line: &str) -> bool {
    let is_label = line.trim_end_matches('*').ends_with([':', '：'])
        || line.starts_with("**") && line.ends_with("**")
        || line.starts_with(['#', '【', '■']);
    let points_on =
        ["following", "these", "below", "以下", "次の", "下記"].iter().any(|it| line.contains(it));
    let is_name = line.len() < 24 && !line.ends_with(['.', '。']) && line.matches(' ').count() < 2;
    (is_label || points_on || is_name) && is_negative(line) || is_label && !is_general(line)
}

fn is_pointer(item: &str) -> bool {
    item.starts_with(['[', '@'])
}

/// For each line, whether it is in a comment, an element, or a block that a tool manages between
/// two comments and will write over.
fn enclosed(lines: &[Line]) -> Vec<bool> {
    // How many more regions start than end at each line.
    let mut steps = vec![0_i32; lines.len() + 1];
    let (mut blocks, mut elements, mut last_comment) = (Vec::new(), Vec::new(), None);
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.block != Block::Code) {
        let mark = line.text.trim();
        let start = if mark.starts_with("<!--") {
            let mark = mark.to_ascii_lowercase();
            let says =
                |word| mark.split(|char: char| !char.is_ascii_alphabetic()).any(|it| it == word);
            let previous = last_comment.replace(at);
            if says("begin") || says("start") || mark.contains("開始") {
                blocks.push(at);
                None
            } else if says("end") || mark.contains("終了") || mark.starts_with("<!-- /") {
                blocks.pop().or(previous)
            } else {
                None
            }
        } else if mark.ends_with("-->") && !mark.contains("<!--") {
            last_comment
        } else if mark.starts_with("</") {
            elements.pop()
        } else {
            elements.extend((mark.starts_with('<') && !mark.contains('/')).then_some(at));
            None
        };
        for (at, change) in start.into_iter().flat_map(|start| [(start, 1), (at + 1, -1)]) {
            steps.get_mut(at).into_iter().for_each(|step| *step += change);
        }
    }
    let mut depth = 0;
    let is_inside = |step| {
        depth += step;
        depth > 0
    };
    steps.into_iter().map(is_inside).collect()
}
