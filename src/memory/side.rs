//! What one tap keeps for hints and summaries, apart from its project.

use super::conversation::{Conversation, Progress};
use super::layers::MAX_LAYER_LENGTH;
use super::settings::Settings;
use crate::error::{Code, Result};
use crate::fingerprint::Fingerprint;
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
    /// `None` unless the tap belongs to a shared project. No snapshot keeps it.
    pub(crate) outbox: Option<Outbox>,
}

/// The person's messages and turns that have yet to be handed to the shared project.
#[derive(Default)]
pub struct Outbox {
    /// The host's key for the conversation.
    pub key: String,
    /// The messages are masked only when handed over, so that the request is not held up.
    pub messages: Vec<Heard>,
    pub turns: u32,
    /// Names the conversation if there is no key.
    name: Option<Fingerprint>,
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

    /// Makes the tap part of a shared project, in which `key` names its conversation.
    pub fn join(&mut self, key: String) {
        self.outbox = Some(Outbox { key, ..Outbox::default() });
    }

    /// Whether messages of the person's wait for the project.
    pub fn has_heard(&self) -> bool {
        self.outbox.as_ref().is_some_and(|outbox| !outbox.messages.is_empty())
    }

    /// How many characters to read of each of the person's messages: enough to tell a quote from a
    /// longer text. `None` if the project has no use for the messages.
    pub(crate) fn characters_to_hear(&self) -> Option<usize> {
        let length = if self.settings.keeps_quotes { MAX_QUOTE_LENGTH + 2 } else { 0 };
        (self.outbox.is_some() && self.settings.has_model).then_some(length)
    }

    /// A name that stays the same for the whole conversation: the host's key, which all workers
    /// know, or else the first name that this tap was `offered`.
    pub(crate) fn conversation_name(&mut self, offered: Fingerprint) -> Fingerprint {
        match &mut self.outbox {
            Some(Outbox { key, .. }) if !key.is_empty() => Fingerprint::of(key.as_str()),
            Some(Outbox { name, .. }) => *name.get_or_insert(offered),
            None => offered,
        }
    }

    pub(crate) fn hear(&mut self, message: Heard) {
        if let Some(Outbox { messages, .. }) = &mut self.outbox {
            messages.drain(..(messages.len() + 1).saturating_sub(MAX_MESSAGES));
            messages.push(message);
        }
    }

    /// Counts a request's new messages. Returns the turns to add to the tap's own project.
    pub(crate) fn note_request(&mut self, progress: Progress) -> u32 {
        self.conversation.since_summary.add(progress);
        let Some(outbox) = &mut self.outbox else { return progress.turns };
        // With a model, the project counts turns from the messages, and so skips a restart's.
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
