//! Secrets that are known by their own shape, with no name beside them.

use std::ops::Range;
use std::sync::OnceLock;

use crate::text::Pattern;

/// No provider's token is shorter.
const LEAST_TOKEN: usize = 20;

static RULE_SET: OnceLock<fn(&str) -> Vec<u32>> = OnceLock::new();
/// The prefixes of common tokens that secretlint does not know.
const UNLISTED: [&str; 9] =
    ["sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "AIza", "ya29.", "pypi-", "eyJ"];
static URL_PASSWORD: Pattern = Pattern::new(r"^://[!-.0-9;-~]*:([!-.0-~]+)@");

/// Sets secretlint's search for providers' tokens, once. Given ASCII text, `find` gives the start
/// and the end of each token in turn.
pub fn use_secret_rules(find: fn(&str) -> Vec<u32>) {
    RULE_SET.get_or_init(|| find);
}

/// The tokens that secretlint finds.
pub fn listed_tokens(text: &str) -> Vec<Range<usize>> {
    let mut runs = text.as_bytes().split(|byte| !byte.is_ascii_graphic());
    let Some(find) = RULE_SET.get().filter(|_| runs.any(|run| run.len() >= LEAST_TOKEN)) else {
        return Vec::new();
    };
    // A space for each other byte keeps offsets the same in any encoding, and lets a token end a
    // Japanese word.
    let ascii: String =
        text.bytes().map(|byte| if byte.is_ascii() { byte.into() } else { ' ' }).collect();
    find(&ascii).as_chunks().0.iter().map(|&[start, end]| start as usize..end as usize).collect()
}

/// A token of any provider, even a clipped one: a short prefix, then a long random run.
pub fn is_token(word: &str) -> bool {
    let is_random = |run: &str| {
        run.len() >= LEAST_TOKEN
            && run.bytes().filter(u8::is_ascii_digit).count() >= 3
            && run.bytes().any(|byte| byte.is_ascii_uppercase())
            && run.bytes().any(|byte| byte.is_ascii_lowercase())
    };
    if word.len() < LEAST_TOKEN {
        return false;
    }
    let mut runs = word.split(['_', '-']);
    let prefix = runs.next().unwrap_or_default();
    if UNLISTED.iter().any(|start| word.starts_with(start)) {
        word.bytes().skip(4).any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
    } else {
        (2..=6).contains(&prefix.len())
            && prefix.bytes().all(|byte| byte.is_ascii_lowercase())
            && runs.any(is_random)
    }
}

/// The password or the webhook's path in the URL that `text` starts in, at its `://`.
pub fn in_url(text: &str) -> Option<Range<usize>> {
    let is_in_url = |char: char| char.is_ascii_alphanumeric() || "/._-@%~".contains(char);
    let url = text.get(3..)?.split(|char| !is_in_url(char)).next()?.trim_end_matches('.');
    if text.get(3 + url.len()..)?.starts_with(|char: char| char.is_ascii_graphic())
        && let Some(password) = URL_PASSWORD.captures(text)
    {
        return password.get(1).map(|password| password.range());
    }
    let (host, path) = url.split_once('/')?;
    let is_key = |part: &str| {
        let is_commit = part.len() == 40 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        part.len() >= 16 && part.bytes().any(|byte| byte.is_ascii_digit()) && !is_commit
    };
    let is_webhook =
        host.starts_with("hooks.") || url.contains("webhook") && path.split('/').any(is_key);
    (is_webhook && path.len() >= 16).then(|| 4 + host.len()..3 + url.len())
}

/// PEM blocks of private keys. One that was cut short runs to the end of the text, and one that
/// has lost its start runs back over the lines of base 64.
pub fn private_keys(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut open = None;
    let mut checked = 0;
    for (at, words) in text.match_indices("PRIVATE KEY") {
        let near = (at.saturating_sub(40).max(checked)..at).rev();
        let mut starts = near.filter_map(|start| Some((start, text.get(start..at)?)));
        let after = text.get(at + words.len()..).unwrap_or_default();
        let after = after.trim_start_matches(" BLOCK");
        let end = text.len() - after.strip_prefix("-----").unwrap_or(after).len();
        match starts.find(|(_, line)| line.starts_with("-----")) {
            Some((start, line)) if line.starts_with("-----BEGIN") => open = open.or(Some(start)),
            Some((start, line)) if line.starts_with("-----END") => {
                let before = text.get(checked..start).unwrap_or_default();
                let lines = before.split_inclusive('\n').rev();
                let body: usize = lines.take_while(|line| is_base64(line)).map(str::len).sum();
                found.push(open.take().unwrap_or(start - body)..end);
            }
            _ => {}
        }
        checked = end;
    }
    found.extend(open.map(|start| start..text.len()));
    found
}

pub fn is_base64(line: &str) -> bool {
    line.trim().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}
