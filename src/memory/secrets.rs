//! Masking credentials before text reaches a prompt, a hint, an event or a snapshot.

use std::ops::Range;

use super::language::text::{head, without_colours};

/// What stands in a secret's place.
pub const MASK: &str = "[secret]";

/// How many values are known again in prose. Beside its name, any number of them is masked.
const MAX_KNOWN: usize = 256;
const MAX_KNOWN_BYTES: usize = 512;
/// After a secret's name, a run this long is masked whatever it looks like. Passing over it also
/// keeps a run of names without spaces from being read again for each of them.
const NO_WORD: usize = 64;

const NAME_ENDINGS: &str = "token secret password passwd passphrase _pwd _pass credential \
    credentials apikey _key -key accesskey secretkey privatekey";
const JAPANESE_NAMES: [&str; 4] = ["パスワード", "トークン", "シークレット", "キー"];
const VENDOR_PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ \
    github_pat_ glpat- xoxb- xoxp- xoxa- xapp- AKIA ASIA AIza ya29. npm_ hf_ pypi- eyJ";
/// What a value starts with when it only says where the secret is.
const REFERENCES: &str = "$ < [ { % * process.env os.environ import.meta env.";

/// The secret values met so far. They are never saved.
#[derive(Default)]
pub struct Secrets {
    /// Longest first, so that a value is masked before one that it starts with.
    known: Vec<String>,
}

impl Secrets {
    /// Notes the values that `text` names as secrets. Tells whether any is new.
    pub fn learn(&mut self, text: &str) -> bool {
        let text = &without_colours(text);
        let mut learnt = false;
        for value in find(text).into_iter().filter_map(|range| text.get(range)) {
            // Masking a password such as "postgres" everywhere would take the word out of prose.
            let ordinary = value.len() < 12 && value.bytes().all(|byte| byte.is_ascii_lowercase());
            let fits = (6..=MAX_KNOWN_BYTES).contains(&value.len());
            if fits && !ordinary && !self.known.iter().any(|known| known == value) {
                self.known.truncate(MAX_KNOWN - 1);
                let place = self.known.partition_point(|known| known.len() > value.len());
                self.known.insert(place, value.into());
                learnt = true;
            }
        }
        learnt
    }

    /// The text without the secrets that it names or that are known, and without colour codes.
    pub fn mask(&self, text: &str) -> String {
        let text = &without_colours(text);
        let mut masked = String::with_capacity(text.len());
        let mut copied = 0;
        for secret in find(text) {
            masked.push_str(text.get(copied..secret.start).unwrap_or_default());
            masked.push_str(MASK);
            copied = secret.end;
        }
        masked.push_str(text.get(copied..).unwrap_or_default());
        for value in &self.known {
            if masked.contains(value.as_str()) {
                masked = masked.replace(value.as_str(), MASK);
            }
        }
        masked
    }
}

/// Where the secrets are, in order and apart.
fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word_length = prefix(rest, is_word_char).len().max(first.len_utf8());
        let (word, after) = rest.split_at_checked(word_length).unwrap_or((rest, ""));
        let secret = if is_word_char(first) {
            vendor_key(rest, word).or_else(|| after_name(word, after))
        } else if first == ':' {
            url_password(after)
        } else {
            let name = JAPANESE_NAMES.iter().find_map(|name| rest.strip_prefix(name));
            name.and_then(|after| assigned(after, false))
        };
        rest = match secret {
            Some((from, length)) => {
                let start = text.len() - from.len();
                found.push(start..start + length);
                from.get(length..).unwrap_or_default()
            }
            None => after,
        };
    }
    found
}

/// The text from a secret's start, and the secret's length.
type Found<'a> = Option<(&'a str, usize)>;

fn is_word_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || matches!(char, '_' | '-' | '.')
}

fn prefix(text: &str, belongs: fn(char) -> bool) -> &str {
    text.split(|char| !belongs(char)).next().unwrap_or_default()
}

fn looks_random(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

fn vendor_key<'a>(from: &'a str, word: &str) -> Found<'a> {
    if word == "-----BEGIN" && head(from, 48).contains("PRIVATE KEY") {
        let end = from.split_once("-----END").and_then(|(_, end)| end.split_once("-----"));
        return Some((from, from.len() - end.map_or(0, |(_, after)| after.len())));
    }
    let key = word.trim_end_matches('.');
    let is_key = key.len() >= 20
        && key.bytes().skip(4).any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
        && VENDOR_PREFIXES.split(' ').any(|vendor| key.starts_with(vendor));
    is_key.then_some((from, key.len()))
}

/// The password of `scheme://user:password@host`, given what follows the first colon.
fn url_password(after: &str) -> Found<'_> {
    let address = after.strip_prefix("//")?;
    let authority = prefix(address, |char| char.is_ascii_graphic() && char != '/');
    let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    is_value(password, 1).then_some((address.get(user.len() + 1..)?, password.len()))
}

fn after_name<'a>(word: &str, after: &'a str) -> Found<'a> {
    if word.len() < 3 {
        return None;
    }
    let name = word.to_ascii_lowercase();
    if matches!(name.as_str(), "bearer" | "basic") {
        let from = after.strip_prefix(' ')?;
        let value = bare_value(from);
        let encoded = looks_random(value) || value.ends_with('=');
        return (is_value(value, 12) && encoded).then_some((from, value.len()));
    }
    let ending = NAME_ENDINGS.split(' ').find(|ending| name.ends_with(ending));
    // `sort_key=name` is no credential, and neither is `token = next_word`.
    let certain = ending.is_some_and(|ending| ending.contains("pass") || name.contains("api"))
        || !word.bytes().any(|byte| byte.is_ascii_lowercase());
    (ending.is_some() || name == "key").then(|| assigned(after, certain))?
}

/// The value after a secret's name. Unless the name is `certain`, it has to look like one.
fn assigned(after: &str, certain: bool) -> Found<'_> {
    let is_gap = |char| matches!(char, ' ' | '\t' | '\u{a0}' | '　' | '*' | '\\');
    let after = after
        .strip_prefix(['"', '\'', '`'])
        .filter(|rest| rest.starts_with([':', ' ']))
        .unwrap_or(after)
        .trim_start_matches(is_gap);
    let signed = after.trim_start_matches(['=', ':', '＝', '：', 'は']);
    let from = signed.strip_prefix("is ").unwrap_or(signed).trim_start_matches(is_gap);
    let has_sign = signed.len() < after.len();
    let quoted = from.strip_prefix(['"', '\'', '`', '「', '“', '‘']);
    if is_reference(quoted.unwrap_or(from)) {
        return None;
    }
    let (from, value) = match quoted {
        Some(inside) if certain && has_sign => {
            (inside, prefix(inside, |char| !"\"'`」”’\r\n".contains(char)))
        }
        Some(inside) => (inside, bare_value(inside)),
        None => (from, bare_value(from)),
    };
    let last_on_line = from.get(value.len()..)?.chars().next().is_none_or(char::is_control);
    let stated =
        certain && has_sign && (after.starts_with('=') || quoted.is_some() || last_on_line);
    let random = looks_random(value) && value.len() >= if has_sign || certain { 6 } else { 16 };
    (is_value(value, 4) && (stated || random || value.len() >= NO_WORD))
        .then_some((from, value.len()))
}

fn bare_value(from: &str) -> &str {
    prefix(from, |char| char.is_ascii_graphic() && !"\"'`,;()<>\\".contains(char))
        .trim_end_matches(['.', ':', '*', '}', ']'])
}

fn is_value(value: &str, least: usize) -> bool {
    value.len() >= least
        && !matches!(value, "true" | "false" | "null" | "string" | "undefined")
        && !is_reference(value)
}

fn is_reference(value: &str) -> bool {
    REFERENCES.split(' ').any(|start| value.starts_with(start))
}
