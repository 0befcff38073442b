//! Small operations on text.

use unicode_normalization::UnicodeNormalization;

use super::pattern::Pattern;

/// The text in one width and one case.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // One ligature can become 18 letters. No real text grows to more letters than it had bytes.
    text.nfkc().take(text.len() + 100).collect::<String>().to_lowercase()
}

/// Only the letters and digits, so that markup, wrapping and spacing make no difference.
pub fn letters(text: &str) -> String {
    let mut letters = folded(text);
    letters.retain(char::is_alphanumeric);
    letters
}

/// The length as JavaScript counts it.
pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// Whether a character ends a line, for a model or an editor.
pub fn is_line_end(char: char) -> bool {
    matches!(char, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The lines, whatever ends them, without a byte order mark.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_start_matches('\u{feff}');
    text.lines().flat_map(|line| line.split(is_line_end))
}

/// One line with nothing in it that could hide words from the person or steer a terminal.
pub fn one_line(text: &str) -> String {
    let hidden = |char: char| {
        char.is_control()
            || matches!(char, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
            || matches!(char, '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    let spaced = text.chars().map(|char| if char.is_whitespace() { ' ' } else { char });
    let mut line = String::new();
    for char in spaced.filter(|char| !hidden(*char)) {
        if char != ' ' || !line.ends_with(' ') {
            line.push(char);
        }
    }
    line.trim().into()
}

/// The text without the colour codes of pasted terminal output, which would join its words.
pub fn without_colours(text: &str) -> String {
    static COLOUR: Pattern = Pattern::new(r"\x1b\[(?:[0-9;]*[A-Za-z])?");
    let colour = text.contains("\u{1b}[").then(|| COLOUR.regex()).flatten();
    colour.map_or(text.into(), |colour| colour.replace_all(text, "").into())
}

/// As much of the start as fits in `room`.
pub fn head(text: &str, room: usize) -> &str {
    text.get(..fitting_bytes(text.chars(), room)).unwrap_or_default()
}

/// As much of the end as fits in `room`.
pub fn tail(text: &str, room: usize) -> &str {
    text.get(text.len() - fitting_bytes(text.chars().rev(), room)..).unwrap_or_default()
}

fn fitting_bytes(chars: impl Iterator<Item = char>, mut room: usize) -> usize {
    let fitting = chars.map_while(|char| {
        room = room.checked_sub(char.len_utf16())?;
        Some(char.len_utf8())
    });
    fitting.sum()
}

/// The writing systems that are cut into terms in different ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// Letters and digits of any script that puts spaces between words.
    Spaced,
    Kanji,
    Katakana,
    Hiragana,
    /// Punctuation, symbols and spaces.
    Other,
}

impl Script {
    pub fn of(char: char) -> Self {
        match char {
            'ぁ'..='ゖ' => Self::Hiragana,
            'ァ'..='ヺ' | 'ー' => Self::Katakana,
            '\u{3400}'..='\u{9fff}' | '々' => Self::Kanji,
            _ if char.is_alphanumeric() => Self::Spaced,
            _ => Self::Other,
        }
    }
}

/// Whether the prose is Japanese. Code and paths make much of a Japanese summary Latin.
pub fn is_japanese(text: &str) -> bool {
    let count = |script| text.chars().filter(|char| Script::of(*char) == script).count();
    let kana = count(Script::Hiragana) + count(Script::Katakana);
    kana > 0 && (kana + count(Script::Kanji)) * 5 >= count(Script::Spaced)
}
