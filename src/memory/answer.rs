//! How one of the host's functions ended.

use super::layers::MAX_LAYER_LENGTH;
use crate::value::{Kind, Value};

/// The names under which providers and frameworks report tokens.
const INPUT_TOKENS: &[&str] =
    &["inputTokens", "input_tokens", "prompt_tokens", "promptTokens", "promptTokenCount", "input"];
const OUTPUT_TOKENS: &[&str] = &[
    "outputTokens",
    "output_tokens",
    "completion_tokens",
    "completionTokens",
    "candidatesTokenCount",
    "output",
];

/// The end of a model call.
pub enum Answer {
    /// The model returned.
    Reply {
        /// What it wrote, unless it returned no text.
        text: Option<String>,
        /// As it reported them, or 0.
        input_tokens: u32,
        /// As it reported them, or 0.
        output_tokens: u32,
    },
    /// The message of what it threw.
    Threw(String),
    /// It ran out of time.
    TimedOut,
    /// The host has no model for the purpose.
    NoModel,
}

impl Answer {
    /// Reads what a model returned: a string, or `{ text, usage }`.
    pub fn returned(reply: Value) -> Self {
        let tokens = |names| {
            let count = reply.get("usage").any(names);
            count.number().or_else(|| count.get("total").number()).unwrap_or_default() as u32
        };
        let text = if reply.is(Kind::Text) { reply } else { reply.get("text") };
        Self::Reply {
            // One more character is enough to tell that it is too long.
            text: text.head(MAX_LAYER_LENGTH + 2),
            input_tokens: tokens(INPUT_TOKENS),
            output_tokens: tokens(OUTPUT_TOKENS),
        }
    }
}
