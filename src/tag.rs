//! The `<system-reminder>` block. `wasm/text.js` finds it the same way on the host's side.

/// What a block starts with.
pub const OPEN: &str = "<system-reminder>";
/// What a block ends with.
pub const CLOSE: &str = "</system-reminder>";

/// A text without the blocks at its end, ours or the host's, and the blank line before each.
pub fn without_blocks(mut text: &str) -> &str {
    while let Some((before, _)) = text.strip_suffix(CLOSE).and_then(|body| body.rsplit_once(OPEN)) {
        text = before.strip_suffix("\n\n").unwrap_or(before);
    }
    text
}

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
