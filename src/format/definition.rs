//! What the file of a format has to say.

use super::{Message, Place, Placement, Reading, Template};

/// One way of writing messages down.
pub struct Format {
    /// Its name in `context.format`.
    pub name: &'static str,
    /// Whether a message has a shape that only this format gives it.
    pub claims: fn(&Message<'_>) -> bool,
    /// Notes what a message is, and its calls and results.
    pub read: for<'a> fn(&Message<'a>, &mut Reading<'a>),
    /// Where a block goes in a message from the user or a tool.
    pub place: for<'a> fn(&Message<'a>, Placement) -> Place<'a>,
    /// A user message that holds nothing but a block.
    pub user_message: Template,
}
