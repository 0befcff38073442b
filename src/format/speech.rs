//! The words of a message, for the few decisions that depend on what was said.

use super::{MAX_PARTS, Message, Role, read};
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

/// Who spoke in an item of `messages`, and the first `limit` UTF-16 units of what they said,
/// without reminders. Hints and odd messages give `None`.
pub fn speech(messages: Value<'_>, index: usize, limit: usize) -> Option<(Speaker, String)> {
    let message = Message::new(messages.at(index));
    let reading = read(&message);
    let (speaker, texts) = match reading.role {
        Role::Input if reading.from_person => (Speaker::Person, texts(&message)),
        Role::Input if !reading.results.is_empty() => {
            (Speaker::Tool, reading.results.iter().map(|it| it.output().text()).collect())
        }
        Role::Reply | Role::ReplyItem => (Speaker::Model, texts(&message)),
        Role::Input => (Speaker::System, texts(&message)),
        Role::Aside if message.is_system() => (Speaker::System, texts(&message)),
        Role::Unknown | Role::Aside | Role::Hint => return None,
    };
    let mut room = limit;
    let pieces = texts.into_iter().map(|text| {
        let piece = text.own_text(room);
        room = room.saturating_sub(piece.encode_utf16().count() + 1);
        piece
    });
    Some((speaker, pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("\n")))
}

/// Whether one of the message's texts ends with this block.
pub fn holds_block(message: &Message<'_>, block: &str) -> bool {
    texts(message).iter().any(|text| text.ends_with_block(block))
}

fn texts<'a>(message: &Message<'a>) -> Vec<Value<'a>> {
    let typed = message.parts.iter().filter(|part| part.is_text()).map(|part| part.value);
    let untyped = message.value.get("parts").items(MAX_PARTS);
    let parts = typed
        .chain(untyped.filter(|part| {
            !part.get("thought").is(Kind::True) && part.word("type") != "reasoning"
        }));
    let whole = [message.content, message.value.get("summary")];
    whole
        .into_iter()
        .chain(parts.map(|part| part.get("text")))
        .filter(|it| it.is(Kind::Text))
        .collect()
}
