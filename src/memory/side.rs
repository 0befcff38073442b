//! The memory side of one tap: all that it knows apart from its project.

use super::conversation::{Conversation, Progress};
use super::layers::MAX_LAYER_LENGTH;
use super::settings::Settings;
use crate::error::{Code, Result};
use crate::input::Input;
use crate::project::recent::{Heard, MAX_MESSAGES, MAX_QUOTE_LENGTH};
use crate::text;
use crate::text::secrets::Secrets;
use crate::value::Value;

/// A tap's settings and conversation. With a project, it makes a `Companion`.
pub struct Side {
    pub(crate) settings: Settings,
    pub(crate) conversation: Conversation,
    pub(crate) secrets: Secrets,
    /// What waits for a shared project, if the tap belongs to one. No snapshot keeps it.
    pub(crate) outbox: Option<Outbox>,
}

#[derive(Default)]
pub struct Outbox {
    /// The host's key for the conversation.
    pub key: String,
    /// Not masked yet: that can wait until the request is out.
    pub messages: Vec<Heard>,
    pub turns: u32,
}

impl Side {
    /// The top-level options that belong to hints.
    pub const OPTIONS: &[&str] = &[
        "llm",
        "foundation",
        "memory",
        "summary",
        "decisions",
        "hints",
        "timeout",
        "promptBudget",
        "prices",
    ];

    pub(crate) fn new(options: Value, mut conversation: Conversation) -> Result<Self> {
        if text::length(&conversation.summary) > 2 * MAX_LAYER_LENGTH {
            return Err(Code::BadSnapshot.error("snapshot holds a longer summary than a tap can"));
        }
        let (settings, mut secrets) = (Settings::read(options)?, Secrets::default());
        let summary = Input::option("summary", options.get("summary")).text(MAX_LAYER_LENGTH)?;
        if let Some(summary) = summary {
            secrets.learn(&summary);
            conversation.summary = secrets.mask(&summary);
        }
        Ok(Self { settings, conversation, secrets, outbox: None })
    }

    /// From now on, turns and messages wait for a shared project.
    pub fn join(&mut self, key: String) {
        self.outbox = Some(Outbox { key, ..Outbox::default() });
    }

    /// Whether messages of the person's wait for the project.
    pub fn has_heard(&self) -> bool {
        self.outbox.as_ref().is_some_and(|outbox| !outbox.messages.is_empty())
    }

    /// If it wants the person's messages, how many characters tell a quote from a longer text.
    pub(crate) fn characters_to_hear(&self) -> Option<usize> {
        let length = if self.settings.keeps_quotes { MAX_QUOTE_LENGTH + 2 } else { 0 };
        (self.outbox.is_some() && self.settings.has_model).then_some(length)
    }

    pub(crate) fn hear(&mut self, message: Heard) {
        if let Some(Outbox { messages, .. }) = &mut self.outbox {
            messages.drain(..(messages.len() + 1).saturating_sub(MAX_MESSAGES));
            messages.push(message);
        }
    }

    /// Counts what a request brought. Gives the turns that are for the tap's own project.
    pub(crate) fn note_request(&mut self, progress: Progress) -> u32 {
        self.conversation.since_summary.add(progress);
        let Some(outbox) = &mut self.outbox else { return progress.turns };
        // With a model, the project counts the messages, as only it can tell a restart.
        if !self.settings.has_model {
            outbox.turns = outbox.turns.saturating_add(progress.turns);
        }
        0
    }

    /// Takes over the summary and the usage from an earlier copy of the same conversation.
    pub fn adopt(&mut self, mut other: Conversation) {
        let own = &mut self.conversation;
        if other.summary == own.summary {
            other.since_summary = own.since_summary;
        }
        other.calls = std::mem::take(&mut own.calls);
        *own = other;
    }
}
