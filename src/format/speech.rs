//! The words of a message, for the few decisions that depend on what was said.

use super::reading::is_text_part;
use super::{MAX_PARTS, Message, Reading, Role};
use crate::keyword::Keyword;
use crate::value::{Kind, Value};

/// Who a message is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// The user.
    Person,
    /// The model.
    Model,
    /// One or more tools.
    Tool,
    /// The host.
    System,
}

/// Who spoke in an item of `messages`, and the first `limit` UTF-16 units of what they said, without reminders.
///
/// Hints and odd messages give `None`.
pub fn speech(messages: Value<'_>, index: usize, limit: usize) -> Option<(Speaker, String)> {
    let message = Message::new(messages, index);
    let mut reading = Reading::default();
    super::read(&message, &mut reading);
    let is_system = matches!(message.role, Keyword::System | Keyword::Developer)
        || message.kind == Keyword::System;
    let speaker = match reading.role {
        Role::Input if reading.human => Speaker::Person,
        Role::Input if !reading.results.is_empty() => Speaker::Tool,
        Role::Input => Speaker::System,
        Role::Reply | Role::ReplyItem => Speaker::Model,
        Role::Aside if is_system => Speaker::System,
        Role::Aside | Role::Hint => return None,
    };
    let mut room = limit;
    let mut pieces = Vec::new();
    let mut take = |read: &dyn Fn(usize) -> String| {
        let piece = read(room);
        room = room.saturating_sub(piece.encode_utf16().count() + 1);
        pieces.extend((!piece.is_empty()).then_some(piece));
    };
    if speaker == Speaker::Tool {
        reading.results.iter().for_each(|result| take(&|room| result.output().text(room)));
    } else {
        for text in texts(&message) {
            take(&|room| text.head(room.min(text.own_length())).unwrap_or_default());
        }
    }
    Some((speaker, pieces.join("\n")))
}

/// The last `length` UTF-16 units of a reply's text.
pub fn closing_words(message: &Message<'_>, length: usize) -> String {
    let last = texts(message).into_iter().rfind(|text| !text.is_empty());
    last.and_then(|text| text.tail(length)).unwrap_or_default()
}

/// Whether one of the message's texts ends with this block.
pub fn holds_block(message: &Message<'_>, block: &str) -> bool {
    texts(message).iter().any(|text| text.ends_with_block(block))
}

fn texts<'a>(message: &Message<'a>) -> Vec<Value<'a>> {
    let typed = message.parts.iter().filter(|part| is_text_part(part.kind)).map(|part| part.value);
    let untyped = message.value.get("parts").items(MAX_PARTS);
    let parts = typed.chain(untyped.filter(|part| !part.get("thought").is(Kind::True)));
    let whole = [message.content, message.value.get("summary")];
    whole
        .into_iter()
        .chain(parts.map(|part| part.get("text")))
        .filter(|it| it.is(Kind::Text))
        .collect()
}
