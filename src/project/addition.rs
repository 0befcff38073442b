//! The lines that add rules to project memory, in the file's own style.

use crate::text::markdown::{self, Block, Line};
use crate::text::outline::{Place, place_for};
use crate::text::{self, Pattern, list_marker};

/// Code, the `@` of an address, or (the group) what an agent would take for an import.
static AT_WORD: Pattern =
    Pattern::new(r"``.*?``|`[^`]*`|[\w/]@|(@(?:[\w./~@^-]*(?:/\*|[\w/])|[^\x00-\x7f][^\s`]*\.md))");

/// `words` with each `@name` in backticks, but for those that the `old` line had as imports.
pub fn without_imports(words: &str, old: &str) -> String {
    let Some(pattern) = AT_WORD.regex() else { return words.into() };
    let quote = |found: &regex_lite::Captures| match found.get(1) {
        Some(name) if !old.split(' ').any(|word| word.starts_with(name.as_str())) => {
            ["`", name.as_str(), "`"].concat()
        }
        _ => found.get(0).map_or("", |all| all.as_str()).into(),
    };
    pattern.replace_all(words, quote).into()
}

/// How many lines of `file` come before the new ones, and those lines. None has a line end.
/// No more than `limit` lines come before them, if the file has a place so high.
pub fn addition(rules: &[String], file: &[&str], limit: usize) -> (usize, Vec<String>) {
    // One more item shows whether it would land in a block of code that was left open.
    let mut lines = markdown::read(file.iter().copied().chain(["- item"]));
    let is_in_code = lines.pop().is_some_and(|item| item.block == Block::Code);
    let fence = lines.iter().rfind(|line| is_in_code && line.block == Block::Fence);
    let closing =
        fence.and_then(|line| line.text.trim().split(|char| !matches!(char, '`' | '~')).next());
    let mut added: Vec<String> = closing.map(String::from).into_iter().collect();

    // Several rules have no one subject.
    let subject = if let [rule] = rules { rule.as_str() } else { "" };
    let last = lines.last().filter(|line| !line.text.trim().is_empty() || is_in_code);
    let heading = |level| {
        let name = if text::is_japanese(&file.concat()) { " ルール" } else { " Rules" };
        ["#".repeat(level) + name, String::new()]
    };
    let list = match place_for(subject, &lines, limit) {
        Place::NewList { at, level } => {
            let gap = |at: usize| {
                file.get(at).filter(|line| !line.trim().is_empty()).map(|_| String::new())
            };
            let above =
                gap(at.wrapping_sub(1)).into_iter().chain(level.into_iter().flat_map(heading));
            return (at, above.chain(items(rules, &[], &lines)).chain(gap(at)).collect());
        }
        // The end of the list is past the limit, so the rule leads it.
        Place::List(list) if list.end > limit => {
            let first = lines.get(list.start).map_or("", |line| line.text);
            let marker = first.trim_end().strip_suffix(text::words_of(first)).unwrap_or("- ");
            return (list.start, rules.iter().map(|rule| [marker, rule].concat()).collect());
        }
        Place::List(list) => {
            return (list.end, items(rules, lines.get(list).unwrap_or_default(), &lines));
        }
        Place::End => {
            // HTML and tables run on to the next blank line.
            let runs_on = |line: &Line| {
                line.text.starts_with(['<', '|'])
                    || !line.in_list && (line.text.starts_with("    ") || line.text.contains(" | "))
            };
            added.extend(last.filter(|line| !is_in_code && runs_on(line)).map(|_| String::new()));
            let mut lists = lines.rsplit(|line| !line.in_list && !line.text.trim().is_empty());
            lists.next().unwrap_or_default()
        }
        Place::NewSection(level) => {
            added.extend(last.map(|_| String::new()));
            added.extend(heading(level));
            &[]
        }
    };
    added.extend(items(rules, list, &lines));
    (file.len(), added)
}

/// The items that go on with `list`, or that start a list like the file's others.
fn items(rules: &[String], list: &[Line], file: &[Line]) -> Vec<String> {
    let mut latest = markers(list);
    let last = latest.next().unwrap_or_else(|| {
        let bullet = markers(file).find(|marker| marker.number.is_none());
        Marker { indent: "", number: None, mark: bullet.map_or("- ", |bullet| bullet.mark) }
    });
    // Some lists number every item 1.
    let step = u32::from(latest.next().is_none_or(|before| before.number != last.number));
    let items = (1..).zip(rules).map(|(nth, rule)| {
        let number = last.number.map(|number| number.saturating_add(step * nth).to_string());
        [last.indent, &number.unwrap_or_default(), last.mark, rule].concat()
    });
    items.collect()
}

/// What stands before the words of a list item.
struct Marker<'a> {
    indent: &'a str,
    number: Option<u32>,
    mark: &'a str,
}

/// The markers of the outermost items, last first.
fn markers<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Marker<'a>> {
    lines.iter().rev().filter(|line| line.starts_item).filter_map(|line| {
        let unindented = line.text.trim_start();
        let (marker, _) = list_marker(unindented)?;
        let mark = marker.trim_start_matches(|char: char| char.is_ascii_digit());
        let number = marker.strip_suffix(mark)?.parse().ok();
        Some(Marker { indent: line.text.strip_suffix(unindented)?, number, mark })
    })
}
