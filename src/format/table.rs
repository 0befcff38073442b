//! The list of formats, and the choice among them.

use serde::Deserialize;

use super::summary::is_summary;
use super::{Format, MAX_PARTS, Message, Model, Place, Placement, Reading, Role, Template};
use super::{ai_sdk, ai_sdk_ui, anthropic, bedrock, gemini, gemini_interactions, langchain};
use super::{openai_agents, openai_chat, openai_responses, pi};

/// The first format that claims a message reads it. The last one claims every message.
static FORMATS: &[&Format] = &[
    &langchain::FORMAT,
    &openai_agents::FORMAT,
    &gemini_interactions::FORMAT,
    &openai_responses::FORMAT,
    &anthropic::FORMAT,
    &ai_sdk::FORMAT,
    &pi::FORMAT,
    &bedrock::FORMAT,
    &ai_sdk_ui::FORMAT,
    &gemini::FORMAT,
    &openai_chat::FORMAT,
];

/// The format that `context.format` names.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct NamedFormat(&'static Format);

impl TryFrom<String> for NamedFormat {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        FORMATS.iter().find(|format| format.name == name).map(|it| Self(it)).ok_or_else(|| {
            let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
            format!("one of {}", names.join(", "))
        })
    }
}

fn format_of(message: &Message<'_>) -> &'static Format {
    FORMATS.iter().find(|format| (format.claims)(message)).unwrap_or(&&openai_chat::FORMAT)
}

/// Reads a message, which may be anything.
pub fn read<'a>(message: &Message<'a>) -> Reading<'a> {
    let mut reading = Reading::default();
    if message.is_hint() {
        reading.role = Role::Hint;
        return reading;
    }
    if message.is_system() || message.role == "user" {
        reading.role = Role::Aside;
    }
    (format_of(message).read)(message, &mut reading);
    reading.is_summary = reading.results.is_empty() && is_summary(message, reading.text);
    reading.blocks_text |= message.parts.len() >= MAX_PARTS;
    reading
}

/// Where a block goes at the end of `message`, if the host `chose` this placement.
pub fn place<'a>(message: &Message<'a>, model: Model, chose: Placement) -> Place<'a> {
    let format = format_of(message);
    // LangChain's Bedrock class does not merge a user message with the results before it.
    let is_unmerged = model == Model::ClaudeOnBedrock && format.name == langchain::FORMAT.name;
    let placement = if is_unmerged { Placement::InsideResult } else { model.placement(chose) };
    (format.place)(message, placement)
}

/// Whether two user messages in a row would be refused.
pub fn must_alternate(message: &Message<'_>, model: Model) -> bool {
    model == Model::Mistral
        || format_of(message).name == bedrock::FORMAT.name
        || langchain::is_from_bedrock(message)
}

/// The shape of a user message that can follow `message`.
pub fn user_message_after(message: &Message<'_>, named: Option<NamedFormat>) -> Template {
    let format = format_of(message);
    match named {
        _ if format.name != openai_chat::FORMAT.name => format.user_message,
        Some(NamedFormat(named)) => named.user_message,
        // Text parts suit every format that writes a plain reply as parts, and one of them needs them.
        None if !message.parts.is_empty() && message.role == "assistant" => {
            ai_sdk::FORMAT.user_message
        }
        None => format.user_message,
    }
}
