//! The `<system-reminder>` block.

/// What a block starts with.
pub const OPEN: &str = "<system-reminder>";
/// What a block ends with.
pub const CLOSE: &str = "</system-reminder>";

const NAME: &str = "system-reminder";
/// `<` and what looks like it.
const BRACKETS: &[char] =
    &['<', '＜', '﹤', '‹', '〈', '\u{2329}', '⟨', '˂', 'ᐸ', '❮', '❬', '❰', '≺'];
const SLASHES: &[char] = &['/', '／', '∕', '⁄', '⧸', '╱'];

/// A text that cannot open or close a block, or any other tag that frames a prompt.
///
/// Other angle brackets stay, since subjects name things like `Vec<T>` and ＜重要＞.
pub fn defuse(text: &str) -> String {
    let mut pieces = text.split(BRACKETS);
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for (bracket, piece) in text.matches(BRACKETS).zip(pieces) {
        let is_tag = (bracket == "<" && starts_frame(piece)) || starts_with_name(piece);
        safe.extend([if is_tag { "&lt;" } else { bracket }, piece]);
    }
    safe
}

/// Whether it goes on as a closing tag, a system tag or a model's special token does.
fn starts_frame(text: &str) -> bool {
    let visible = text.chars().filter(|char| !is_invisible(*char));
    let start: String = visible.skip_while(|char| char.is_whitespace()).take(6).collect();
    start.eq_ignore_ascii_case("system") || start.starts_with(['/', '|', '｜'])
}

/// Whether a reader would see our tag's name. Any letter of another alphabet or width may pass for
/// the right one, so no table of look-alikes is needed.
fn starts_with_name(text: &str) -> bool {
    let visible = text.chars().filter(|char| !is_invisible(*char) && !char.is_whitespace());
    let mut rest = visible.skip_while(|char| SLASHES.contains(char));
    NAME.chars().all(|wanted| {
        rest.next().is_some_and(|char| match wanted {
            '-' => !char.is_alphanumeric() || char == 'ー',
            _ if char.is_ascii() => char.eq_ignore_ascii_case(&wanted),
            _ => char.is_lowercase() || char.is_uppercase(),
        })
    })
}

/// Unicode's default ignorable code points, with control characters, accents and the blank braille.
fn is_invisible(char: char) -> bool {
    char.is_control()
        || matches!(u32::from(char),
            0xad | 0x300..=0x36f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f
            | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164
            | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfffb | 0x13430..=0x1343f
            | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}
