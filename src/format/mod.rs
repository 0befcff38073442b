//! Message formats, one file each: how to read a message, and where a reminder goes in it.
//!
//! Each message is told by its own shape. A plain one that several formats share is treated the
//! same by all of them, so the result never depends on what comes later in the history.

mod ai_sdk;
mod anthropic;
mod bedrock;
mod edit;
mod gemini;
mod langchain;
mod message;
mod openai_agents;
mod openai_chat;
mod openai_responses;
mod pi;
mod placement;
mod reading;
mod skim;
mod speech;
mod tool;

pub use edit::{Edit, Template};
pub use message::{MAX_PARTS, Message};
pub use placement::{Model, Placement};
pub use reading::{Reading, Role};
pub use skim::{Plain, Skim};
pub use speech::{Speaker, closing_words, holds_block, speech};
pub use tool::{Call, ToolResult};

use self::message::Part;
use crate::error::Result;
use crate::fields::Field;
use crate::keyword::Keyword;
use crate::value::Value;

/// Lists the formats. Their claims become one function, which saves every message up to nine
/// calls through a pointer.
macro_rules! formats {
    ($($name:ident),+) => {
        static FORMATS: [&Format; [$(stringify!($name)),+].len()] = [$(&$name::FORMAT),+];

        impl Format {
            fn of(message: &Message<'_>) -> &'static Self {
                $(if ($name::FORMAT.claims)(message) { return &$name::FORMAT; })+
                &openai_chat::FORMAT
            }
        }
    };
}

// The first that claims a message reads it. The last claims every message.
formats!(
    langchain,
    openai_agents,
    openai_responses,
    anthropic,
    ai_sdk,
    pi,
    bedrock,
    gemini,
    openai_chat
);

/// One way of writing messages down.
pub struct Format {
    name: &'static str,
    claims: fn(&Message<'_>) -> bool,
    read: for<'a> fn(&Message<'a>, &mut Reading<'a>),
    /// Where a block goes in a message from the user or a tool. `None` asks for a message of its
    /// own after this one.
    place: for<'a> fn(&Message<'a>, Placement) -> Option<Edit<'a>>,
    /// A user message that holds nothing but a block.
    user_message: Template,
}

impl Format {
    /// The format that `context.format` names.
    pub fn named(field: &Field<'_>) -> Result<Option<&'static Self>> {
        field.choice(&FORMATS.map(|format| (format.name, format)))
    }
}

/// Reads message after message with the same buffers.
#[derive(Default)]
pub struct Reader<'a> {
    parts: Vec<Part<'a>>,
    reading: Reading<'a>,
}

impl<'a> Reader<'a> {
    /// Reads an item of `messages`, which may be anything.
    pub fn read(&mut self, messages: Value<'a>, index: usize) -> &Reading<'a> {
        let message = Message::reusing(std::mem::take(&mut self.parts), messages, index);
        read(&message, &mut self.reading);
        self.parts = message.parts;
        &self.reading
    }
}

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    reading.clear();
    if message.is_hint() {
        reading.role = Role::Hint;
    } else {
        (Format::of(message).read)(message, reading);
        reading.sealed |= message.parts.len() >= MAX_PARTS;
    }
}

/// The edit that puts a block at the end of `message`, or `None` if it goes in a message after it.
pub fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    (Format::of(message).place)(message, placement)
}

/// Whether two user messages in a row would be refused.
pub fn must_alternate(message: &Message<'_>, model: Model) -> bool {
    model == Model::Mistral || Format::of(message).name == bedrock::FORMAT.name
}

/// The shape of a user message that can follow `message`.
pub fn user_message_after(message: &Message<'_>, told: Option<&'static Format>) -> Template {
    let format = Format::of(message);
    match told {
        _ if format.name != openai_chat::FORMAT.name => format.user_message,
        Some(told) => told.user_message,
        // Text parts suit every format that writes a plain reply as parts, and one of them needs them.
        None if !message.parts.is_empty() && message.role == Keyword::Assistant => {
            ai_sdk::FORMAT.user_message
        }
        None => format.user_message,
    }
}
