//! Secrets that are known by the name before them, in code, headers or prose.

use std::ops::Range;

use super::shapes::is_base64;
use crate::text::{self, Pattern};

/// After a secret's name, a run this long is masked whatever it looks like. Passing over it also
/// keeps a run of names without spaces from being read again for each of them.
const NO_WORD: usize = 64;
const MAX_PHRASE: usize = 120;
/// How far from a word its program or its verb is looked for.
const NEARBY: usize = 200;

#[rustfmt::skip]
const NAME_ENDINGS: [&str; 17] = [
    "token", "secret", "password", "passwd", "passphrase", "passcode", "passwort", "_pwd", "_pass",
    "credential", "credentials", "apikey", "_key", "-key", "accesskey", "secretkey", "privatekey",
];
/// Names that are not one ASCII word. A word's first letter is left off where it may be a capital.
#[rustfmt::skip]
const OTHER_NAMES: [(&str, Name); 20] = [
    ("パスワード", Name::Password), ("暗証番号", Name::Password), ("パスフレーズ", Name::Phrase),
    ("合言葉", Name::Phrase), ("トークン", Name::Token), ("シークレット", Name::Token),
    ("キー", Name::Doubtful), ("密码", Name::Password), ("密碼", Name::Password),
    ("口令", Name::Password), ("密钥", Name::Certain), ("令牌", Name::Token),
    ("비밀번호", Name::Password), ("ароль", Name::Password), ("ПАРОЛЬ", Name::Password),
    ("окен", Name::Token), ("люч", Name::Doubtful), ("üssel", Name::Doubtful),
    ("鍵", Name::Doubtful), ("金鑰", Name::Certain),
];
/// Before "key" or "token", these say that it is a credential.
const OWNERS: &str = "my our api access secret private auth bearer license licence mein мой";
/// Before "token", these words say that the token is no credential.
const OTHER_TOKENS: &str = "design color colour spacing theme next last first each every stop";
/// With one of these before it, "the password to X" gives the password.
const SETTING: &str = "set sets setting change changed reset update updated rotate rotated setze";
/// What a value starts with when it only says where the secret is.
const REFERENCES: [&str; 11] =
    ["${", "$(", "$env:", "<", "[", "{", "*", "process.env", "os.environ", "import.meta", "env."];
/// After "the password is", these say something about it. So do words with a `REMARK_ENDINGS`.
const REMARKS: &str = "a an the in on at of for to from not no never too also still only always \
    now then that this what set reset kept sent read shown hidden given taken written lost wrong \
    invalid valid incorrect empty blank optional mandatory necessary weak strong long short fine \
    ok bad good right secret unknown visible available different same stale gone there here null \
    none safe unique present absent public private ready live dead new old opaque random true \
    false your their whatever with and or is via auth login field fields manager managers hash \
    used part just like about being one case side hashes policy value string something anything \
    prompt input flag option file form flow falsch leer geheim nicht richtig abgelaufen \
    erforderlich ungültig неверный обязателен нужен истёк истек";
const REMARK_ENDINGS: [&str; 10] =
    ["ed", "ing", "ly", "able", "ible", "less", "ive", "ous", "tion", "sion"];

/// What stands between a name and its value. The groups tell which `Link` it is.
static LINK: Pattern = Pattern::new(
    r#"(?x)^["'`]?[\ \t*\\]*
    (?: (?<equals> :?=+>? )
      | (?: (?:for|of|to|für|от|для) (?:\ [^\ \r\n:=]+){1,3}?\ ? )??
        (?: (?<colon> :+ ) | (?<dash> ->?\  | [—–] )
          | (?<verb> \b(?:is|s|was|ist|lautet|est|es|(?:should|will)\ be)
                (?:\ now|\ (?:set|changed|reset)\ to)?:?\ 
              | это\  | [はが是为為는은][、:]? | (?:设置?|改)[为成]:? )
          | (?<towards> \b(?:to|auf)\  | を ) )
    )?[\ \t*\\]*(?<quote>["'`])?"#,
);
/// What shows that a value is over, and so was not the start of a remark.
static CLAUSE_END: Pattern = Pattern::new(
    r#"(?x)^["'`]?(?: $ | [\x00-\x1f.,;)。、]
        | \ ?(?:です|でした|だ|に(?:設定|変更|し|変え)|입니다)
        | \ (?:and|but|so|if|for|then|when|now|please|btw|und|и|-)\ )"#,
);
/// What shows that the word before it says how or where passwords are kept.
static KEEPING: Pattern =
    Pattern::new(r#"^["'`]? ?(?:で(?:ハッシュ|暗号|管理|保存)|に(?:保存|保管|置|入れ|書)|から)"#);
static COOKIES: Pattern = Pattern::new(
    r#"^["']?:[ "']*((?:[[:word:].-]+=(?:"[^"\r\n]*"|[!#-&(-:<-\[\]-_a-~]*)(?:; ?)?)+)"#,
);
/// Programs that take a password after a one-letter option, and the option.
const OPTIONS: [(&str, &str); 7] = [
    ("mysql", " -p"),
    ("mariadb", " -p"),
    ("sshpass", " -p "),
    ("sshpass", " -p"),
    ("mongo", " -p "),
    ("login", " -p "),
    ("redis-cli", " -a "),
];
static USER_OPTION: Pattern = Pattern::new(r#"^[^\n|;]*? (?:-u ?|--user )["']?[^ :]+:"#);

/// How surely a name is a secret's.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Name {
    /// Its value has to look like one: `sort_key=name` is no credential.
    Doubtful,
    /// Doubtful in code, as in `token = next_word`, but not in "the token is …".
    Token,
    Certain,
    /// Its value may be an ordinary word.
    Password,
    /// Its value may be several ordinary words.
    Phrase,
}

/// How a name leads to what follows it.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    None,
    /// "With password X", which is as often a remark.
    Loose,
    /// "The password is X", "set the password to X" or `--password X`.
    Verb,
    Colon,
    Equals,
}

/// The secret that `word`, at the start of `text`, introduces. `word` is empty outside ASCII.
pub fn named(before: &str, text: &str, word: &str) -> Option<Range<usize>> {
    if word.is_empty() {
        let (name, kind) = OTHER_NAMES.iter().find(|(name, _)| text.starts_with(name))?;
        return assigned(before, text, name.len(), *kind);
    }
    let (name, rest) = (word.to_ascii_lowercase(), text.strip_prefix(word)?);
    let kind = match name.as_str() {
        "bearer" | "basic" => {
            let value = bare_value(rest.strip_prefix(' ')?);
            let encoded = has_digit_and_letter(value) || value.ends_with('=');
            let start = word.len() + 1;
            return (is_value(value, 12) && encoded).then(|| start..start + value.len());
        }
        "cookie" | "set-cookie" => {
            let cookies = COOKIES.captures(rest)?.get(1)?;
            return Some(word.len() + cookies.start()..word.len() + cookies.end());
        }
        "contrase" if rest.starts_with("ña") => {
            return assigned(before, text, "contraseña".len(), Name::Password);
        }
        "kennwort" | "passe" | "senha" | "pw" => Name::Password,
        "pin" if word == "PIN" => Name::Password,
        "key" | "pwd" => Name::Doubtful,
        _ => match NAME_ENDINGS.iter().find(|ending| name.ends_with(**ending)) {
            None => return in_command(text, &name),
            Some(&"passphrase") => Name::Phrase,
            Some(ending) if ending.contains("pass") => Name::Password,
            Some(_) if name.contains("api") || name.contains("private") => Name::Certain,
            _ if !word.bytes().any(|byte| byte.is_ascii_lowercase()) => Name::Certain,
            Some(&("token" | "secret")) => Name::Token,
            _ => Name::Doubtful,
        },
    };
    assigned(before, text, word.len(), kind)
}

/// The password among the options of `program`, which `text` starts with.
fn in_command(text: &str, program: &str) -> Option<Range<usize>> {
    let command = || text::head(text, NEARBY).split(['\n', '|', ';', '`']).next();
    let start = if program == "curl" {
        USER_OPTION.captures(command()?)?.get(0)?.end()
    } else {
        let mut options = OPTIONS.iter().filter(|(name, _)| program.starts_with(name));
        // In prose, the program's name is followed by words, and the option is another program's.
        let is_run = |command: &&str| command.split(' ').take(3).any(|it| it.starts_with('-'));
        options.find_map(|(_, it)| Some(command().filter(is_run)?.find(it)? + it.len()))?
    };
    let from = text.get(start..)?;
    let (start, value) = match from.strip_prefix(['"', '\'']) {
        Some(quoted) => (start + 1, quoted_value(quoted)),
        None => (start, bare_value(from)),
    };
    is_value(value, 1).then(|| start..start + value.len())
}

fn assigned(before: &str, text: &str, name_end: usize, name: Name) -> Option<Range<usize>> {
    let between = LINK.captures(text.get(name_end..)?)?;
    let (gap, quoted) = (between.get(0)?.as_str(), between.name("quote").is_some());
    let start = name_end + gap.len();
    // A PEM block is found by its own shape.
    let from =
        text.get(start..).filter(|from| !is_reference(from) && !from.starts_with("-----BEGIN"))?;

    let clause = text::tail(before, NEARBY).rsplit(['\n', '.', ',']).next()?;
    let previous = clause.split_whitespace().next_back().unwrap_or_default();
    let name = match name {
        Name::Doubtful | Name::Token if is_among(OWNERS, previous) => Name::Certain,
        Name::Token if text.starts_with("--") => Name::Certain,
        Name::Token if is_among(OTHER_TOKENS, previous) => Name::Doubtful,
        _ => name,
    };
    let has = |group| between.name(group).is_some();
    let link = if has("equals") {
        Link::Equals
    } else if has("colon") {
        Link::Colon
    } else if has("dash") {
        // In a list of variables, a dash leads to what each is for.
        let is_word = text.get(..name_end).is_some_and(|word| !word.contains('_'));
        if is_word && name >= Name::Password { Link::Verb } else { Link::None }
    } else if has("verb") {
        Link::Verb
    } else if gap.contains('を') {
        Link::Loose
    } else if has("towards") {
        let mut verbs = clause.split_whitespace().rev().take(5);
        verbs.any(|word| is_among(SETTING, word)).then_some(Link::Verb)?
    } else if text.starts_with("--") && gap.starts_with(' ') && !from.starts_with('-') {
        Link::Verb
    } else if name >= Name::Password && gap.starts_with(' ') {
        // A Latin word after a name in another script is seldom the rest of a compound.
        let is_apart = !text.starts_with(|char: char| char.is_ascii());
        if is_apart && from.starts_with(|char: char| char.is_ascii()) {
            Link::Verb
        } else if quoted || is_among("with and use using", previous) {
            Link::Loose
        } else {
            Link::None
        }
    } else {
        Link::None
    };

    let value = match (name, link) {
        (Name::Doubtful, _) | (_, Link::None) => bare_value(from),
        _ if quoted => quoted_value(from),
        (Name::Phrase, Link::Colon | Link::Verb) => phrase(from),
        (Name::Password, _) => password(from, link),
        _ => bare_value(from),
    };
    let after = from.get(value.len()..)?;
    let is_last = || CLAUSE_END.captures(after).is_some();
    let is_given = match (name, link) {
        (Name::Doubtful, _) | (_, Link::None) | (Name::Token, Link::Equals) => false,
        (_, Link::Equals) => true,
        (Name::Token, _) | (_, Link::Loose) => is_last() && !is_remark(value),
        _ if quoted => !is_variable(value),
        (_, Link::Colon) if after.chars().next().is_none_or(char::is_control) => {
            name != Name::Phrase || !is_remark(value)
        }
        (_, Link::Verb) => !is_remark(value),
        _ => is_last() && !is_remark(value),
    };

    let word = bare_value(value);
    let is_signed = matches!(link, Link::Equals | Link::Colon);
    let least = if is_signed || name >= Name::Certain { 6 } else { 16 };
    let is_coded = has_digit_and_letter(word) && word.len() >= least && !is_variable(word);
    let is_secret =
        (is_given || is_coded) && KEEPING.captures(after).is_none() || word.len() >= NO_WORD;
    (is_secret && is_value(value, 4) && !is_path(value)).then(|| start..start + value.len())
}

/// A password may hold any punctuation, or be several words, or be in another script.
fn password(from: &str, link: Link) -> &str {
    let is_end = |char: char| !char.is_ascii_graphic() || "\"'`\\".contains(char);
    let run = text::head(from, NO_WORD).split(is_end).next().unwrap_or_default();
    let run = run.trim_end_matches(['.', ',', ';', ':', ')', '*', '}', ']']);
    let (word, words) = (bare_value(from), phrase(from));
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    if run.len() > word.len() && has_digit_and_letter(run) {
        run
    } else if word.is_empty() {
        other_word(from)
    } else if link == Link::Verb
        && words.split(' ').count() >= 3
        && words.split(' ').all(|word| word.len() > 3 && is_plain(word) && !is_among(REMARKS, word))
    {
        words
    } else {
        word
    }
}

/// The word before "as the password" and the like.
pub fn named_afterwards(text: &str) -> Vec<Range<usize>> {
    let cues = [
        " as the password",
        " as password",
        " is the password",
        " is my password",
        "をパスワードに",
    ];
    let ends = cues.iter().flat_map(|cue| text.match_indices(cue)).filter_map(|(at, _)| {
        let before = text.get(..at)?.trim_end_matches([' ', '"', '\'', '`']);
        let is_edge = |char: char| !char.is_ascii_graphic() || "\"'`".contains(char);
        let value = before.rsplit(is_edge).next()?;
        let is_secret = is_value(value, 4) && !is_remark(&value.to_ascii_lowercase());
        is_secret.then(|| before.len() - value.len()..before.len())
    });
    ends.collect()
}

/// A password in Cyrillic or in kana. Kanji would be a remark, such as 必須.
fn other_word(from: &str) -> &str {
    let is_letter = |char| matches!(char, 'Ё'..='ё' | 'ぁ'..='ゖ' | '0'..='9');
    let word = text::head(from, MAX_PHRASE).split(|char| !is_letter(char)).next();
    let word = word.unwrap_or_default();
    if word.starts_with(|char| char < 'ぁ') {
        word
    } else {
        word.rsplit_once("です").unwrap_or_default().0
    }
}

fn is_among(words: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    words.split(' ').any(|known| known == word)
}

/// Up to the closing quote. Only base 64 goes on past the end of a line.
fn quoted_value(from: &str) -> &str {
    let whole = from.split(['"', '\'', '`']).next().unwrap_or_default();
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
    if word.len() > clause.len() || has_digit_and_letter(word) { word } else { clause }
}

fn is_remark(value: &str) -> bool {
    let first = value.split(' ').next().unwrap_or_default();
    let is_plain = first.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_inflected = first.len() > 4 && REMARK_ENDINGS.iter().any(|it| first.ends_with(it));
    let is_compound = first
        .split_once('-')
        .is_some_and(|(one, other)| is_among(REMARKS, one) || is_among(REMARKS, other));
    is_compound
        || value == "correct"
        || is_plain && is_inflected
        || REMARKS.split(' ').any(|word| word == first)
        || is_variable(value)
}

fn has_digit_and_letter(value: &str) -> bool {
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

/// Whether `text` starts with where a secret is. `$TOKEN` and `$db_password` do, and `$ecr3t` does not.
fn is_reference(text: &str) -> bool {
    let is_name = |name: &str| {
        let has_digit = name.contains(|char: char| char.is_ascii_digit());
        let lower = name.to_ascii_lowercase();
        name.len() < 3
            || is_variable(name)
            || !has_digit && !name.contains(|char: char| char.is_ascii_lowercase())
            || !has_digit
                && ["pass", "token", "key", "secret", "_"].iter().any(|it| lower.contains(it))
    };
    REFERENCES.iter().any(|start| text.starts_with(start))
        || text.strip_prefix(['$', '%']).is_some_and(|name| {
            is_name(bare_value(text::head(name, NO_WORD)).trim_end_matches('%'))
        })
}

/// The name of an environment variable, such as `S3_KEY`.
fn is_variable(word: &str) -> bool {
    word.contains('_') && word.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}
