//! Secrets that are known by the name before them, in code, headers or prose.

use std::ops::Range;

use super::shapes::is_base64;
use crate::text::{self, Pattern};

/// After a secret's name, a run this long is masked whatever it looks like. Passing over it also
/// keeps a run of names without spaces from being read again for each of them.
const NO_WORD: usize = 64;
const MAX_PHRASE: usize = 120;

#[rustfmt::skip]
const NAME_ENDINGS: [&str; 15] = [
    "token", "secret", "password", "passwd", "passphrase", "_pwd", "_pass", "credential",
    "credentials", "apikey", "_key", "-key", "accesskey", "secretkey", "privatekey",
];
const JAPANESE_NAMES: [(&str, Name); 6] = [
    ("パスワード", Name::Password),
    ("パスフレーズ", Name::Phrase),
    ("合言葉", Name::Phrase),
    ("トークン", Name::Doubtful),
    ("シークレット", Name::Doubtful),
    ("キー", Name::Doubtful),
];
/// What a value starts with when it only says where the secret is.
const REFERENCES: [&str; 10] =
    ["$", "<", "[", "{", "%", "*", "process.env", "os.environ", "import.meta", "env."];
/// After "the password is", these say something about it. So do words in -ed, -ing and -ly.
const REMARKS: &str = "a an the in on at of for to from not no never too also still only always \
    now then that this what set reset kept sent read shown hidden given taken written lost wrong \
    invalid valid incorrect empty blank optional mandatory necessary weak strong long short fine \
    ok bad good right secret unknown visible available different same";

/// What stands between a name and its value. The groups are the sign, the verb and the quote.
static ASSIGNMENT: Pattern = Pattern::new(
    r#"(?x)^["'`]?[\ \t\xa0\u3000*\\]*([=:＝：は]+)?
    (?:(?:(?:for|of|to)(?:\ [\w.-]+){1,3}\ )?(is|was)(?:\ now|\ (?:set|changed|reset)\ to)?:?\ )?
    [\ \t\xa0\u3000*\\]*(["'`「“‘])?"#,
);
static COOKIES: Pattern =
    Pattern::new(r#"^["']?:[ "']*((?:[\w.-]+=(?:"[^"\r\n]*"|[!#-&(-:<-\[\]-_a-~]*)(?:; ?)?)+)"#);

/// How surely a name is a secret's.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Name {
    /// Its value has to look like one: `sort_key=name` is no credential.
    Doubtful,
    Certain,
    /// Its value may be an ordinary word.
    Password,
    /// Or several.
    Phrase,
}

/// The secret that `word`, at the start of `text`, introduces. `word` is empty in Japanese.
pub fn named(text: &str, word: &str) -> Option<Range<usize>> {
    if word.len() < 3 {
        let (name, kind) = JAPANESE_NAMES.iter().find(|(name, _)| text.starts_with(name))?;
        return assigned(text, name.len(), *kind);
    }
    let (name, rest) = (word.to_ascii_lowercase(), text.strip_prefix(word)?);
    if matches!(name.as_str(), "bearer" | "basic") {
        let value = bare_value(rest.strip_prefix(' ')?);
        let encoded = looks_random(value) || value.ends_with('=');
        let start = word.len() + 1;
        return (is_value(value, 12) && encoded).then(|| start..start + value.len());
    }
    if matches!(name.as_str(), "cookie" | "set-cookie") {
        let cookies = COOKIES.captures(rest)?.get(1)?;
        return Some(word.len() + cookies.start()..word.len() + cookies.end());
    }
    let kind = match NAME_ENDINGS.iter().find(|ending| name.ends_with(**ending)) {
        None if name != "key" => return None,
        Some(&"passphrase") => Name::Phrase,
        Some(ending) if ending.contains("pass") => Name::Password,
        Some(_) if name.contains("api") || name.contains("private") => Name::Certain,
        _ if word.bytes().any(|byte| byte.is_ascii_lowercase()) => Name::Doubtful,
        _ => Name::Certain,
    };
    assigned(text, word.len(), kind)
}

fn assigned(text: &str, name_end: usize, name: Name) -> Option<Range<usize>> {
    let rest = text.get(name_end..)?;
    let leads_on = |char: char| !char.is_alphanumeric() || char.is_ascii() || char == 'は';
    let assignment = ASSIGNMENT.captures(rest.starts_with(leads_on).then_some(rest)?)?;
    let (sign, quoted) = (assignment.get(1).map(|sign| sign.as_str()), assignment.get(3).is_some());
    let told = name >= Name::Password && assignment.get(2).is_some();
    let stated = name >= Name::Certain && sign.is_some() || told;
    let start = name_end + assignment.get(0)?.end();
    // A PEM block is found by its own shape.
    let from =
        text.get(start..).filter(|from| !is_reference(from) && !from.starts_with("-----BEGIN"))?;

    let value = match (stated, quoted) {
        (true, true) => quoted_value(from),
        (true, false) if name == Name::Phrase && sign != Some("=") => phrase(from),
        _ => bare_value(from),
    };
    let after = from.get(value.len()..)?;
    let is_last = after.chars().next().is_none_or(char::is_control)
        || ["です", "でした", "だ"]
            .iter()
            .any(|end| after.trim_start_matches(' ').starts_with(end))
        || told && (after.starts_with(['.', ',', ';']) || value.contains(['-', '!', '#', '@']));
    let is_given = quoted
        || sign.is_some_and(|sign| sign.starts_with('='))
        || (is_last || value.contains(' '))
            && !((told || name == Name::Phrase) && is_remark(value));
    let least_random = if sign.is_some() || name >= Name::Certain { 6 } else { 16 };
    let random = looks_random(bare_value(value)) && value.len() >= least_random;
    let is_secret = stated && is_given || random || bare_value(value).len() >= NO_WORD;
    (is_secret && is_value(value, 4) && !is_path(value)).then(|| start..start + value.len())
}

/// Up to the closing quote. Only base 64 goes on past the end of a line.
fn quoted_value(from: &str) -> &str {
    let whole =
        from.split(['"', '\'', '`', '「', '」', '“', '”', '‘', '’']).next().unwrap_or_default();
    let is_wrapped = whole.len() < from.len() && whole.lines().all(is_base64);
    if is_wrapped { whole } else { whole.split(['\r', '\n']).next().unwrap_or_default() }
}

fn bare_value(from: &str) -> &str {
    let ends = |char: char| !char.is_ascii_graphic() || "\"'`,;()<>\\".contains(char);
    from.split(ends).next().unwrap_or_default().trim_end_matches(['.', ':', '*', '}', ']'])
}

/// The words up to the end of the clause.
fn phrase(from: &str) -> &str {
    let ends = |char: char| !matches!(char, ' '..='~') || "\"`,;()".contains(char);
    let words = text::head(from, MAX_PHRASE).split(ends).next().unwrap_or_default();
    let clause = words.split(". ").next().unwrap_or_default().trim_end_matches(['.', ' ']);
    let word = bare_value(from);
    if word.len() > clause.len() || looks_random(word) { word } else { clause }
}

fn is_remark(value: &str) -> bool {
    let first = value.split(' ').next().unwrap_or_default();
    let is_plain = first.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_inflected = first.len() > 4 && ["ed", "ing", "ly"].iter().any(|it| first.ends_with(it));
    value == "correct" || is_plain && is_inflected || REMARKS.split(' ').any(|word| word == first)
}

fn looks_random(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Base 64 has slashes too, but it mixes cases and has no dots.
fn is_path(value: &str) -> bool {
    let is_rooted = ["./", "../", "~/", "/Users/"].iter().any(|start| value.starts_with(start));
    let is_plain = value.contains('.') || !value.bytes().any(|byte| byte.is_ascii_uppercase());
    !value.contains(['=', ':', '+', '@', '*'])
        && value.len() < 512
        && (is_rooted || is_plain && value.matches('/').count() >= 2)
}

pub fn is_value(value: &str, least: usize) -> bool {
    value.len() >= least
        && !matches!(value, "true" | "false" | "null" | "string" | "undefined")
        && !is_reference(value)
}

fn is_reference(value: &str) -> bool {
    REFERENCES.iter().any(|start| value.starts_with(start))
}
