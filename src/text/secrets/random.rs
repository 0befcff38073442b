//! Words that look like a key, a hash or a password, with nothing beside them to say so.

use std::ops::Range;

/// What stands around a word in prose, Markdown and code.
const ENCLOSING: &str = "\"'`,;()<>[]{}|";
/// A word that is not random as a whole is cut at the first of these, its parts at the next, and so
/// on: of a path or a branch, only the random part goes.
const JOINTS: [&str; 3] = [ENCLOSING, "/\\:=?.", "-_&+@#%*~^$!"];
/// What people add to a password when a form asks for a symbol.
const SYMBOLS: [char; 10] = ['!', '@', '#', '$', '%', '^', '&', '*', '_', '+'];

/// For each letter from a to z, those that seldom follow it in English, German or code.
#[rustfmt::skip]
const SELDOM_NEXT: [&str; 26] = [
    "q", "fghkmnpqvwxz", "bdfgjnqvwxz", "hjkqz", "j", "bcdghjkmnpqvwxz", "bcdfjkqvwxz",
    "bcdfgjkpqvxz", "hjqwy", "bcdfghjklmnpqrtvwxyz", "bcdhjmpqvxz", "hjqxz", "cghjkqrvwxz", "jqx",
    "q", "bjkqvwxz", "abcdefghijkmnopqrstvwxyz", "jqx", "jxz", "jqvx", "hjqw",
    "bcdfghjklmnpqrstvwxyz", "bcfgjkmpqtvxyz", "bdfgjklnqrsuvwxz", "dfghjkquvxyz",
    "bcdfghjklmnpqrsvx",
];
/// Numbers that are part of many names: `html2canvas`, `Uint8Array`, `i18next`, `sha256sum`.
const SIZES: [&str; 12] =
    ["2", "8", "11", "16", "18", "32", "64", "86", "128", "256", "384", "512"];
/// Words that a number often follows.
const NUMBERED: &str = "sha md utf ipv log neo web html css http auth oauth sqlite python windows \
    ubuntu debian centos fedora chrome chromium firefox issue issues ticket port error status \
    version release sprint phase step line iso rfc ecma ecmascript ed curve secp prime pkcs \
    ieee latin shiftjis gpt llama cuda manylinux netstandard";

/// Where the random-looking words are.
pub fn words(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for word in text.split(|char: char| !char.is_ascii_graphic()) {
        collect(word, &JOINTS, &mut found);
    }
    let range = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    found.into_iter().map(range).collect()
}

fn collect<'a>(word: &'a str, joints: &[&str], found: &mut Vec<&'a str>) {
    let word = word.trim_matches(|char| ENCLOSING.contains(char) || ".:?*".contains(char));
    let is_hex = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_colour = matches!(word.len(), 7 | 9) && word.strip_prefix('#').is_some_and(is_hex);
    if word.len() < 6 || is_colour {
        return;
    }
    let Some((joint, finer)) = joints.split_first() else {
        return found.extend((is_number(word) || is_jumble(word) || is_leet(word)).then_some(word));
    };
    let parts = word.split(|char| joint.contains(char));
    let is_plain = |part: &str| {
        let is_one_case = [u8::is_ascii_lowercase, u8::is_ascii_uppercase]
            .iter()
            .any(|is_case| part.as_bytes().iter().all(is_case));
        part.len() >= 4 && is_one_case && oddities(part) == 0
    };
    let mut runs = word.split(|char: char| !char.is_ascii_alphanumeric());
    if is_password(word) || is_jumble(word) && !runs.any(is_plain) {
        found.push(word);
    } else if let Some(uuid) = uuid_in(word).filter(|_| finer.is_empty()) {
        found.push(uuid);
        parts.filter(|part| !uuid.contains(part)).for_each(|part| collect(part, finer, found));
    } else {
        parts.for_each(|part| collect(part, finer, found));
    }
}

fn uuid_in(word: &str) -> Option<&str> {
    let is_uuid = |text: &&str| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
    };
    let starts = word.match_indices('-').filter_map(|(dash, _)| dash.checked_sub(8));
    starts.filter_map(|start| word.get(start..start + 36)).find(is_uuid)
}

/// A hash, or a number that is longer than a date and not round.
fn is_number(run: &str) -> bool {
    let run = run.strip_prefix("0x").unwrap_or(run);
    match run.bytes().filter(u8::is_ascii_digit).count() {
        0 => false,
        digits if digits == run.len() => digits > 8 && !run.ends_with("000"),
        _ => {
            run.len() >= 7
                && run.bytes().all(|byte| byte.is_ascii_hexdigit())
                && !run.eq_ignore_ascii_case("ed25519")
        }
    }
}

/// What a generator makes: at least every fifth step is one that names seldom take.
fn is_jumble(word: &str) -> bool {
    let has = |is_kind: fn(&u8) -> bool| word.as_bytes().iter().any(is_kind);
    let has_every_kind =
        has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
    let symbols =
        if has_every_kind { word.matches(|char| "!@#$%^&*?;".contains(char)).count() } else { 0 };
    word.len() >= 8 && oddities(word) + symbols >= word.len().div_ceil(5).max(3)
}

/// How often the word takes a step that names seldom take.
fn oddities(word: &str) -> usize {
    let is_seldom = |pair: &&[u8]| match pair.to_ascii_lowercase()[..] {
        [letter @ b'a'..=b'z', next] if letter != next => {
            SELDOM_NEXT.get(usize::from(letter - b'a')).is_some_and(|it| it.contains(next as char))
        }
        _ => false,
    };
    let mut count = 0;
    for run in word.split(|char: char| !char.is_ascii_alphanumeric()) {
        let mut previous = "";
        for piece in pieces(run) {
            count += piece.as_bytes().windows(2).filter(is_seldom).count();
            // Names change case or turn to digits between whole words. `v2` and `x86` are names too.
            let is_usual = previous.is_empty()
                || is_digits(piece) && (previous.len() >= 3 || run.len() <= 4)
                || !is_digits(piece) && is_syllable(piece);
            count += usize::from(!is_usual);
            previous = piece;
        }
    }
    count
}

/// The numbers and the words of a run in camel case: `parse`, `HTTP`, `2`, `Frame`.
fn pieces(run: &str) -> impl Iterator<Item = &str> {
    let mut rest = run;
    std::iter::from_fn(move || {
        let count = |is_kind: fn(&u8) -> bool, from| rest.bytes().skip(from).take_while(is_kind);
        let capitals = count(u8::is_ascii_uppercase, 0).count();
        let length = match (capitals, count(u8::is_ascii_lowercase, capitals).take(1).count()) {
            (0, 0) => count(u8::is_ascii_digit, 0).count(),
            (0 | 1, _) => capitals + count(u8::is_ascii_lowercase, capitals).count(),
            (_, small) => capitals - small,
        };
        let piece;
        (piece, rest) = rest.split_at_checked(length.max(1))?;
        Some(piece)
    })
}

fn is_syllable(piece: &str) -> bool {
    #[rustfmt::skip]
    const SHORT: [&str; 19] = [
        "To", "By", "Of", "In", "On", "Is", "At", "As", "Or", "If", "No", "Up", "Id", "ID", "Ds",
        "All", "Add", "And", "Err",
    ];
    const ACRONYMS: [&str; 9] = ["API", "URL", "HTTP", "JSON", "HTML", "XML", "SQL", "CLI", "UTF"];
    // `Ds` ends `IDs`.
    SHORT.contains(&piece)
        || ACRONYMS.contains(&piece)
        || piece.len() >= 3 && piece.contains(['a', 'e', 'i', 'o', 'u', 'y'])
}

/// A word with digits among its letters: `passw0rd`, `hunter42x9`.
fn is_leet(run: &str) -> bool {
    let pieces: Vec<&str> = pieces(run).collect();
    let is_inside = |three: &[&str]| {
        matches!(three, [before, number, after] if is_digits(number)
            && after.starts_with(|char: char| char.is_ascii_lowercase())
            && !SIZES.contains(number)
            && !is_numbered(before))
    };
    // Sizes and times are mostly digits: `1920x1080px`, `1h30m15s`.
    run.bytes().filter(u8::is_ascii_alphabetic).count() * 2 > run.len()
        && pieces.windows(3).any(is_inside)
}

/// A word with a number and perhaps symbols after it, or with symbols for letters: `Summer2024!`,
/// `admin@123`, `Pa$$word`.
fn is_password(word: &str) -> bool {
    let is_symbol = |char| SYMBOLS.contains(&char);
    if word.len() < 8 || !word.chars().all(|char| char.is_ascii_alphanumeric() || is_symbol(char)) {
        return false;
    }
    let has_symbol_for_letter = word.as_bytes().windows(3).enumerate().any(|(at, three)| {
        matches!(three, [before, symbol, b'a'..=b'z' | b'$'] if before.is_ascii_alphabetic()
            && (b"$!".contains(symbol) || *symbol == b'@' && at == 0))
    });
    let is_leet_with_symbols = !word.contains('_') && word.split(is_symbol).any(is_leet);

    let unmarked = word.trim_start_matches(is_symbol);
    let ending = unmarked.trim_start_matches(|char: char| char.is_ascii_alphabetic());
    let (stem, number) =
        (unmarked.strip_suffix(ending).unwrap_or_default(), ending.trim_matches(is_symbol));
    let is_capitalised = stem.starts_with(|char: char| char.is_ascii_uppercase())
        && stem.ends_with(|char: char| char.is_ascii_lowercase());
    let is_no_version = number.parse().is_ok_and(|it: u64| it > 30) && !SIZES.contains(&number);
    let is_telling = match ending.chars().next() {
        Some('0'..='9') if is_no_version => stem.len() >= 5 || number.starts_with("123"),
        Some('0'..='9') => is_capitalised && stem.len() >= 6 && number.len() < ending.len(),
        // `retry_500` is a name, and `cli#172` a pull request.
        Some('_' | '#') => is_capitalised && is_no_version,
        _ => is_no_version,
    };
    let is_numbered_word =
        stem.len() >= 4 && is_digits(number) && is_telling && !pieces(stem).any(is_numbered);
    has_symbol_for_letter || is_leet_with_symbols || is_numbered_word
}

fn is_numbered(word: &str) -> bool {
    NUMBERED.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn is_digits(piece: &str) -> bool {
    !piece.is_empty() && piece.bytes().all(|byte| byte.is_ascii_digit())
}
