//! The summary: reading the host's, writing a new one, and knowing when it is stale.

use serde::{Deserialize, Serialize};

use super::Companion;
use super::call::{self, Job, NO_MODEL, Reply};
use super::instructions::Question;
use super::language::text;
use super::layers::MAX_LAYER_LENGTH;
use super::outcome::{Event, Outcome};
use super::prompt;
use super::reply;
use crate::error::Result;
use crate::fields::Field;
use crate::format::{Speaker, speech};
use crate::value::Kind;

const HELD: &str = "summary-held";
/// How far back "recent" goes, if the budget is not spent first.
const MAX_RECENT_MESSAGES: usize = 2_000;
/// One pasted log must not crowd out the conversation.
const MAX_MESSAGE_LENGTH: usize = 4_000;
/// Several times what the instructions ask for.
const MAX_WRITTEN_LENGTH: usize = 20_000;

/// How far a conversation has gone.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Progress {
    turns: u32,
    messages: u32,
}

impl Progress {
    pub fn add(&mut self, turns: u32, messages: u32) {
        self.turns = self.turns.saturating_add(turns);
        self.messages = self.messages.saturating_add(messages);
    }
}

#[derive(Serialize)]
struct Status {
    text: String,
    stale: bool,
    messages: u32,
    turns: u32,
}

/// A summary given as a string, or as the last of some messages.
pub fn read(summary: &Field) -> Result<String> {
    match summary.value.kind() {
        Kind::Text => Ok(summary.text(MAX_LAYER_LENGTH)?.unwrap_or_default()),
        Kind::List => {
            let last =
                speech(summary.value, summary.value.len().saturating_sub(1), MAX_LAYER_LENGTH + 2);
            let words = last.map(|(_, words)| words).unwrap_or_default();
            let fits = text::length(&words) <= MAX_LAYER_LENGTH;
            fits.then_some(words).ok_or_else(|| summary.too_large(MAX_LAYER_LENGTH, "characters"))
        }
        _ => Err(summary.must_be("a string or an array of messages")),
    }
}

impl Companion {
    /// The latest summary, and how far the conversation has moved on since.
    pub fn summary(&self) -> impl Serialize + use<> {
        let Progress { turns, messages } = self.state.unsummarised;
        Status { text: self.state.summary.clone(), stale: messages > 0, messages, turns }
    }

    /// Asks for the old summary and the latest of `messages` as a new summary. What comes back
    /// goes to [`on_summary_written`](Self::on_summary_written).
    pub fn refresh_summary(&mut self, messages: &Field, layers: &Field) -> Result<Outcome> {
        let count = messages.list(usize::MAX, "messages")?;
        if self.calls.is_asking(Question::Summary) {
            return Err(call::busy("refreshSummary"));
        }
        let mut newest_first = Vec::new();
        let mut room = self.settings.prompt_budget;
        for index in (0..count).rev().take(MAX_RECENT_MESSAGES) {
            let (name, words) = match speech(messages.value, index, 4 * MAX_MESSAGE_LENGTH) {
                Some((Speaker::Person, words)) => ("Person", words),
                Some((Speaker::Model, words)) => ("Agent", words),
                _ => continue,
            };
            if !words.trim().is_empty() {
                self.learn_secrets(&words);
                room = room.saturating_sub(text::length(&words).min(MAX_MESSAGE_LENGTH));
                newest_first.push((name, words));
            }
            if room == 0 {
                break;
            }
        }
        let layers = self.read_layers(layers, "")?;
        if newest_first.is_empty() {
            return Ok(Outcome::held(HELD, "no-messages"));
        }
        let mut recent = String::new();
        let mut left_out = 0;
        for (name, words) in newest_first.iter().rev() {
            // Masked before it is cut, as half a secret would not be known again. On one line, a
            // message cannot pass for another speaker's.
            let words = text::one_line(&self.secrets.mask(words));
            let kept = text::head(&words, MAX_MESSAGE_LENGTH);
            left_out += text::length(&words) - text::length(kept);
            let cut = if kept.len() < words.len() { " […]" } else { "" };
            recent.push_str(&format!("{name}: {kept}{cut}\n"));
        }
        let mut sections = layers.sections();
        sections.push((prompt::MESSAGES, &recent));
        let mut prompt = self.prompt(Question::Summary, &sections, &recent);
        prompt.document.cuts.extend((left_out > 0).then_some((prompt::MESSAGES, left_out)));
        Ok(self.ask(prompt, Job::Summary(self.state.unsummarised)))
    }

    pub(super) fn finish_summary(&mut self, covered: Progress, reply: Reply) -> Result<Outcome> {
        let summary = match reply.and_then(reply::answer) {
            Err(NO_MODEL) => return Err(call::needs_model("refreshSummary")),
            Err(reason) => return Ok(Outcome::held(HELD, reason)),
            Ok(summary) if reply::is_silence(summary) => {
                return Ok(Outcome::held(HELD, reply::NONE));
            }
            Ok(summary) => summary,
        };
        let chars = text::length(summary);
        if chars > MAX_WRITTEN_LENGTH {
            return Ok(Outcome::held(HELD, "too-long"));
        }
        let Progress { turns, messages } = &mut self.state.unsummarised;
        *turns = turns.saturating_sub(covered.turns);
        *messages = messages.saturating_sub(covered.messages);
        let event = Event { kind: "summary", chars: Some(chars), ..Event::default() };
        Ok(Outcome { summary: Some(summary.into()), ..event.into() })
    }
}
