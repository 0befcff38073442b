//! Just enough of JavaScript's tokens to tell code from strings and comments.

use std::iter::{Peekable, from_fn};
use std::str::Chars;

#[derive(Debug, PartialEq, Eq)]
pub enum Token {
    /// A name, a keyword or a number.
    Word(String),
    /// A string whose value is known.
    Text(String),
    /// Any other single character.
    Mark(char),
    /// A regular expression, a template with code in it, or a broken string.
    Opaque,
}

type Rest<'a> = Peekable<Chars<'a>>;

pub fn tokens(script: &str) -> Vec<Token> {
    let is_word = |char: &char| char.is_alphanumeric() || matches!(char, '_' | '$');
    let (mut rest, mut tokens) = (script.chars().peekable(), Vec::new());
    while let Some(first) = rest.next() {
        let token = match (first, rest.peek()) {
            _ if first.is_whitespace() => continue,
            ('/', Some('/' | '*')) => {
                skip_comment(&mut rest);
                continue;
            }
            ('/', _) if expects_value(tokens.last()) => {
                skip_pattern(&mut rest);
                Token::Opaque
            }
            ('"' | '\'' | '`', _) => string(first, &mut rest).map_or(Token::Opaque, Token::Text),
            _ if is_word(&first) => {
                Token::Word([first].into_iter().chain(from_fn(|| rest.next_if(is_word))).collect())
            }
            _ => Token::Mark(first),
        };
        tokens.push(token);
    }
    tokens
}

/// Where a value is due, a slash starts a regular expression. Elsewhere it divides.
fn expects_value(last: Option<&Token>) -> bool {
    match last {
        Some(Token::Mark(mark)) => !matches!(mark, ')' | ']'),
        Some(Token::Word(word)) => word == "return",
        other => other.is_none(),
    }
}

fn skip_comment(rest: &mut Rest<'_>) {
    let is_line = rest.next() == Some('/');
    while let Some(char) = rest.next() {
        if if is_line { char == '\n' } else { char == '*' && rest.next_if_eq(&'/').is_some() } {
            return;
        }
    }
}

fn skip_pattern(rest: &mut Rest<'_>) {
    let mut in_class = false;
    while let Some(char) = rest.next() {
        match char {
            '\\' => drop(rest.next()),
            '[' | ']' => in_class = char == '[',
            '/' if !in_class => return,
            '\n' => return,
            _ => {}
        }
    }
}

/// Reads up to the closing quote, and gives the value if it can be known.
fn string(quote: char, rest: &mut Rest<'_>) -> Option<String> {
    let (mut units, mut is_known, mut open_braces) = (Vec::new(), true, 0usize);
    loop {
        match rest.next()? {
            '\\' => is_known &= escape(rest, &mut units).is_some(),
            '$' if quote == '`' && rest.next_if_eq(&'{').is_some() => {
                (is_known, open_braces) = (false, open_braces + 1);
            }
            '{' if open_braces > 0 => open_braces += 1,
            '}' if open_braces > 0 => open_braces -= 1,
            char if char == quote && open_braces == 0 => break,
            char => units.extend_from_slice(char.encode_utf16(&mut [0; 2])),
        }
    }
    is_known.then(|| String::from_utf16_lossy(&units))
}

fn escape(rest: &mut Rest<'_>, units: &mut Vec<u16>) -> Option<()> {
    let hex = |digits: String| u32::from_str_radix(&digits, 16).ok();
    let code = match rest.next()? {
        '\n' => return Some(()),
        'n' => 0xa,
        'r' => 0xd,
        't' => 0x9,
        'b' => 0x8,
        'f' => 0xc,
        'v' => 0xb,
        '0' => 0,
        'x' => hex(rest.take(2).collect())?,
        'u' if rest.next_if_eq(&'{').is_some() => hex(rest.take_while(|it| *it != '}').collect())?,
        'u' => hex(rest.take(4).collect())?,
        char => char.into(),
    };
    match u16::try_from(code) {
        // It may be half a character, with the other half in the next escape.
        Ok(unit) => units.push(unit),
        Err(_) => units.extend_from_slice(char::from_u32(code)?.encode_utf16(&mut [0; 2])),
    }
    Some(())
}
