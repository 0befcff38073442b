//! The `<system-reminder>` block. `wasm/host.js` finds it the same way on the host's side.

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
