//! The `<system-reminder>` block.

/// What a block starts with.
pub const OPEN: &str = "<system-reminder>";
/// What a block ends with.
pub const CLOSE: &str = "</system-reminder>";

/// A text that cannot open or close a block, or any other tag that frames a prompt.
///
/// Other angle brackets stay, since subjects name things like `Vec<T>`.
pub fn defuse(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let start = piece.trim_start();
        let is_system = start.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("system"));
        safe.push_str(if is_system || start.starts_with(['/', '|', '｜']) { "&lt;" } else { "<" });
        safe.push_str(piece);
    }
    safe
}
