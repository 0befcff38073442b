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

/// In a heading, the words that stand beside its subject: "Testing Requirements", 「Git について」.
static BESIDE_SUBJECT: Pattern = Pattern::new(
    r"(?x) \(.*\) | \b(?: (?: rule | convention | guideline | instruction | note | standard | tip
            | practice | requirement | workflow | etiquette | pattern | operation )s?
        | guidance | polic(?:y|ies) | best | development | usage | about | [0-9]+ )\b
        | について | に関する | ルール | 規約 | 規則 | 方針 | 指針 | ガイドライン | 運用 | 注意点? | 事項 | 開発",
);
/// What parts the subjects of a heading such as "Commits and PRs".
static AND: Pattern = Pattern::new(r" and | or |[&/,、・と]|および");
/// What a rule may say, and the other names under which a file may keep that subject.
static SUBJECTS: [(Pattern, &str); 6] = [
    (Pattern::new(r"\bcommit|コミット"), "git, commit, コミット"),
    (Pattern::new(r"\bbranch|ブランチ"), "git, branch, ブランチ"),
    (Pattern::new(r"\bprs?\b|pull request|プルリク"), "git, pr, prs, pull request, プルリクエスト"),
    (Pattern::new(r"\b(?:rebas|squash|force.push)|リベース"), "git"),
    (Pattern::new(r"\b(?:py|vi)?test|\bjest\b|テスト"), "test, テスト"),
    (Pattern::new(r"\bdocs\b|\bdocumentation|ドキュメント"), "docs, documentation, ドキュメント"),
];

/// Where the rule goes.
pub enum Place {
    /// At the end of the file.
    End,
    /// In the list that these lines are.
    List(Range<usize>),
    /// At the end of the file, under a heading of this level that is yet to be written.
    NewSection(usize),
    /// In a list of its own before line `at`, under a new heading if that has a `level`.
    NewList { at: usize, level: Option<usize> },
}

/// How well the rule fits under a heading, worst first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    Wrong,
    /// Under the first of several top headings, which may be the title or a subject of its own.
    Unsure,
    /// Under a heading such as "Development", which narrows nothing and promises no rules.
    Neutral,
    General,
    /// About the rule's own subject, and the more closely the higher the number.
    Topical(u32),
}

/// Prefers the section on the rule's subject, then the end of the file, then the last general
/// list. No more than `limit` lines come before the place, if the file has one so high.
pub fn place_for(rule: &str, lines: &[Line], limit: usize) -> Place {
    let rule = with_other_names(rule);
    let enclosed = enclosed(lines);
    let heading_at = |at| heading(lines, at);
    let has_title = (0..lines.len()).filter(|at| heading_at(*at) == Some(1)).count() == 1;
    // The fit under the latest heading of each level; 0 is the start of the file.
    let mut fits = vec![(0, Fit::General)];
    let mut lead_in: Option<&str> = None;
    let (mut general, mut list, mut first_section) = (None, None, None);
    // The best section on the subject so far, and whether the present line is in it.
    let (mut topical, mut best, mut is_in_best) = (None, Fit::General, false);
    let fit_under = |fits: &[(usize, Fit)], lead_in: Option<&str>| match fits.last() {
        Some((_, fit)) if !lead_in.is_some_and(narrows) => *fit,
        _ => Fit::Wrong,
    };

    for (at, (line, enclosed)) in lines.iter().zip(enclosed).enumerate().take(limit) {
        let words = line.text.trim();
        if let Some(level) = heading_at(at) {
            let is_first = level == 1 && fits.len() == 1;
            let is_title = has_title && is_first;
            fits.retain(|(above, _)| *above < level);
            let own = fit(words, is_title, fit_under(&fits, None), &rule);
            let may_be_title = is_first && own == Fit::Wrong && !is_negative(words);
            let own = if may_be_title { Fit::Unsure } else { own };
            fits.push((level, own));
            (lead_in, list) = (None, None);
            first_section = first_section.or((!is_title && !enclosed).then_some((at, level)));
            is_in_best = own > best && !enclosed;
            if is_in_best {
                let at = at + if line.block == Block::Heading { 1 } else { 2 };
                let is_blank = lines.get(at).is_some_and(|line| line.text.trim().is_empty());
                let at = at + usize::from(is_blank);
                (topical, best) = (Some(Place::NewList { at, level: None }), own);
            }
        } else if enclosed || line.text.starts_with('<') {
            list = None;
        } else if line.in_list && !words.is_empty() {
            let (start, fit) = *list.get_or_insert_with(|| (at, fit_under(&fits, lead_in)));
            // A table of contents, a checklist or a list of imports holds no rules.
            let is_index = || lines.get(start).is_some_and(|it| is_pointer(words_of(it.text)));
            // A list that the limit cuts is known to end past it.
            let is_cut = at + 1 == limit && lines.get(limit).is_some_and(|it| it.in_list);
            let items = start..at + 1 + usize::from(is_cut);
            match fit {
                Fit::General if !is_index() => general = Some(items),
                Fit::Topical(_) if is_in_best && !is_index() => topical = Some(Place::List(items)),
                _ => {}
            }
        } else if words.contains(char::is_alphanumeric) || line.block != Block::Text {
            (lead_in, list) = (Some(words).filter(|_| line.block == Block::Text), None);
        } else if !words.is_empty() {
            list = None;
        }
    }

    let is_whole = limit >= lines.len();
    let is_end_general = is_whole && fit_under(&fits, lead_in) == Fit::General;
    let place = topical.or(is_end_general.then_some(Place::End)).or(general.map(Place::List));
    place.unwrap_or_else(|| match first_section {
        _ if is_whole => {
            let is_narrowed = fits.iter().any(|(level, fit)| *level == 1 && *fit != Fit::General);
            Place::NewSection(if is_narrowed { 1 } else { 2 })
        }
        // At the top, later additions do not push it past the limit.
        Some((at, level)) => Place::NewList { at, level: Some(level) },
        None => Place::NewList { at: after_opening(lines), level: None },
    })
}

/// How many lines the front matter and the title take.
fn after_opening(lines: &[Line]) -> usize {
    let mut dividers = (1..).zip(lines).filter(|(_, line)| line.text.trim_end() == "---");
    let has_matter = dividers.next().is_some_and(|(nth, _)| nth == 1);
    let start = dividers.next().filter(|_| has_matter).map_or(0, |(nth, _)| nth);
    let first = lines.iter().enumerate().skip(start).find(|(_, line)| !line.text.trim().is_empty());
    match first.filter(|(at, _)| heading(lines, *at) == Some(1)) {
        Some((at, line)) => at + if line.block == Block::Heading { 1 } else { 2 },
        None => start,
    }
}

/// The terms of a rule, with the other names of what it speaks of.
fn with_other_names(rule: &str) -> Terms {
    let rule = text::folded(rule);
    let known = SUBJECTS.iter().filter(|(said, _)| said.captures(&rule).is_some());
    let names: Vec<&str> = known.map(|(_, names)| *names).chain([rule.as_str()]).collect();
    Terms::of(&names.join(". "))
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

fn fit(heading: &str, is_title: bool, above: Fit, rule: &Terms) -> Fit {
    let title = text::folded(text::head(heading, TITLE_LENGTH));
    if above == Fit::Wrong || is_negative(heading) {
        return Fit::Wrong;
    }
    if is_title || is_general(heading) {
        return if above == Fit::Neutral { Fit::General } else { above };
    }
    let (Some(beside), Some(and)) = (BESIDE_SUBJECT.regex(), AND.regex()) else {
        return Fit::Wrong;
    };
    let subjects = beside.replace_all(&title, " ");
    let named = and.split(&subjects).map(Terms::of).filter(|it| it.is_subject_of(rule));
    // Of two sections on one subject, "Testing Requirements" is the one for rules.
    let closeness = named.map(|it| it.weight + u32::from(subjects != title)).max();
    let rest = text::letters(&subjects);
    match (closeness, above) {
        (Some(own), Fit::Topical(above)) => Fit::Topical(own + above),
        (Some(own), _) => Fit::Topical(own),
        _ if !rest.is_empty() && GENERAL.captures(&rest).is_none() => Fit::Wrong,
        (_, Fit::Unsure) => Fit::Unsure,
        _ => Fit::Neutral,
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
