//! Masking credentials before text reaches a prompt, a hint, an event or a snapshot.

use std::ops::Range;

use super::language::Pattern;
use super::language::text::without_colours;

/// What stands in a secret's place.
pub const MASK: &str = "[secret]";

/// How many values are known again in prose. Beside its name, any number of them is masked.
const MAX_KNOWN: usize = 256;
const MAX_KNOWN_BYTES: usize = 512;
/// After a secret's name, a run this long is masked whatever it looks like. Passing over it also
/// keeps a run of names without spaces from being read again for each of them.
const NO_WORD: usize = 64;

#[rustfmt::skip]
const NAME_ENDINGS: [&str; 15] = [
    "token", "secret", "password", "passwd", "passphrase", "_pwd", "_pass", "credential",
    "credentials", "apikey", "_key", "-key", "accesskey", "secretkey", "privatekey",
];
const JAPANESE_NAMES: [&str; 4] = ["パスワード", "トークン", "シークレット", "キー"];
/// What a value starts with when it only says where the secret is.
const REFERENCES: [&str; 10] =
    ["$", "<", "[", "{", "%", "*", "process.env", "os.environ", "import.meta", "env."];

static VENDOR_PREFIX: Pattern = Pattern::new(
    r"(?x)^(?: sk- | sk_live_ | sk_test_ | rk_live_ | whsec_ | gh[pousr]_ | github_pat_ | glpat-
        | xox[bpa]- | xapp- | AKIA | ASIA | AIza | ya29\. | npm_ | hf_ | pypi- | eyJ )",
);
/// A key that was cut short runs to the end of the text.
static PRIVATE_KEY: Pattern =
    Pattern::new(r"(?s)^(-----BEGIN.{0,27}PRIVATE KEY.*?(?:-----END.*?-----|$))");
static URL_PASSWORD: Pattern = Pattern::new(r"^://[!-.0-9;-~]*:([!-.0-~]+)@");
/// What stands between a name and its value. The groups are the sign and the opening quote.
static ASSIGNMENT: Pattern = Pattern::new(
    r#"^["'`]?[ \t\xa0\u3000*\\]*([=:＝：は]+)?(?:is )?[ \t\xa0\u3000*\\]*(["'`「“‘])?"#,
);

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
///
/// Patterns are tried only at the words that call for them: searching all the text is too slow.
fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut place = 0;
    while let Some(rest) = text.get(place..)
        && let Some(first) = rest.chars().next()
    {
        let word = rest.split(|char| !is_word_char(char)).next().unwrap_or_default();
        let secret = secret_at(rest, word).map(|secret| place + secret.start..place + secret.end);
        let next_word = place + word.len().max(first.len_utf8());
        place = secret.as_ref().map_or(next_word, |secret| secret.end);
        found.extend(secret);
    }
    found
}

/// The secret that `word`, at the start of `text`, is or introduces.
fn secret_at(text: &str, word: &str) -> Option<Range<usize>> {
    let key = word.trim_end_matches('.');
    if word == "-----BEGIN" {
        Some(PRIVATE_KEY.captures(text)?.get(1)?.range())
    } else if text.starts_with("://") {
        let password = URL_PASSWORD.captures(text)?.get(1)?;
        is_value(password.as_str(), 1).then(|| password.range())
    } else if let Some(name) = JAPANESE_NAMES.iter().find(|name| text.starts_with(**name)) {
        assigned(text, name.len(), false)
    } else if is_vendor_key(key) {
        Some(0..key.len())
    } else if word.len() >= 3 {
        after_name(text, word)
    } else {
        None
    }
}

fn is_word_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || matches!(char, '_' | '-' | '.')
}

fn looks_random(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

fn is_vendor_key(word: &str) -> bool {
    word.len() >= 20
        && word.bytes().skip(4).any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
        && VENDOR_PREFIX.captures(word).is_some()
}

fn after_name(text: &str, word: &str) -> Option<Range<usize>> {
    let name = word.to_ascii_lowercase();
    if matches!(name.as_str(), "bearer" | "basic") {
        let value = bare_value(text.strip_prefix(word)?.strip_prefix(' ')?);
        let encoded = looks_random(value) || value.ends_with('=');
        let start = word.len() + 1;
        return (is_value(value, 12) && encoded).then(|| start..start + value.len());
    }
    let ending = NAME_ENDINGS.iter().find(|ending| name.ends_with(**ending));
    // `sort_key=name` is no credential, and neither is `token = next_word`.
    let certain = ending.is_some_and(|ending| ending.contains("pass") || name.contains("api"))
        || !word.bytes().any(|byte| byte.is_ascii_lowercase());
    (ending.is_some() || name == "key").then(|| assigned(text, word.len(), certain))?
}

/// The value after a secret's name. Unless the name is `certain`, it has to look like one.
fn assigned(text: &str, name_end: usize, certain: bool) -> Option<Range<usize>> {
    let assignment = ASSIGNMENT.captures(text.get(name_end..)?)?;
    let (sign, quoted) = (assignment.get(1), assignment.get(2).is_some());
    let start = name_end + assignment.get(0)?.end();
    let from = text.get(start..).filter(|from| !is_reference(from))?;
    let value = if quoted && certain && sign.is_some() {
        from.split(['"', '\'', '`', '」', '”', '’', '\r', '\n']).next()?
    } else {
        bare_value(from)
    };
    let last_on_line = from.get(value.len()..)?.chars().next().is_none_or(char::is_control);
    let stated = certain
        && sign.is_some_and(|sign| sign.as_str().starts_with('=') || quoted || last_on_line);
    let least_random = if sign.is_some() || certain { 6 } else { 16 };
    let random = looks_random(value) && value.len() >= least_random;
    (is_value(value, 4) && (stated || random || value.len() >= NO_WORD))
        .then(|| start..start + value.len())
}

fn bare_value(from: &str) -> &str {
    let ends = |char: char| !char.is_ascii_graphic() || "\"'`,;()<>\\".contains(char);
    from.split(ends).next().unwrap_or_default().trim_end_matches(['.', ':', '*', '}', ']'])
}

fn is_value(value: &str, least: usize) -> bool {
    value.len() >= least
        && !matches!(value, "true" | "false" | "null" | "string" | "undefined")
        && !is_reference(value)
}

fn is_reference(value: &str) -> bool {
    REFERENCES.iter().any(|start| value.starts_with(start))
}
