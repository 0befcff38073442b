//! What is the summary, with the latest messages folded in?

use super::prompt::{Instructions, Prompt};
use super::sections::MESSAGES;
use crate::error::{self, Error};
use crate::format::{Speaker, speech};
use crate::input::Input;
use crate::memory::layers::{Layers, MAX_LAYER_LENGTH};
use crate::memory::settings::Settings;
use crate::text;
use crate::text::reply::{self, NONE, Reason};
use crate::text::secrets::Secrets;
use crate::value::{Kind, Value};

const TASK: &str = "\
Fold Recent Messages into Session Summary. Keep the goal, decisions with their reasons, open \
questions and next steps. Keep the person's corrections and preferences in their own words, and \
say when one came up again. Drop what is finished and no longer matters, and whatever Foundation \
or Project Memory holds. Invent nothing. Reply with the new summary only, in at most 400 words.";

/// How far back "recent" goes, if the budget is not spent first.
const MAX_RECENT_MESSAGES: usize = 2_000;
/// One pasted log must not crowd out the conversation.
const MAX_MESSAGE_LENGTH: usize = 4_000;
/// A summary of this many characters is several times what the instructions ask for.
const MAX_WRITTEN_LENGTH: usize = 20_000;

/// A speaker's name in the prompt, and their words.
pub type Spoken = (&'static str, String);

/// A summary that the host wrote, given as a string or as the last of some messages.
pub fn read(summary: Input) -> error::Result<String> {
    let value = summary.value;
    let words = match value.kind() {
        Kind::Text => summary.text(MAX_LAYER_LENGTH)?,
        Kind::List => speech(value, value.len().saturating_sub(1), MAX_LAYER_LENGTH + 2)
            .map(|(_, words)| words),
        _ => return Err(summary.must_be("a string or an array of messages")),
    };
    let words = Some(words.unwrap_or_default()).filter(|it| text::length(it) <= MAX_LAYER_LENGTH);
    words.ok_or_else(|| Error::too_large("summary", MAX_LAYER_LENGTH, "characters"))
}

/// What the person and the agent said, newest first, until `room` characters are spent.
pub fn recent_messages(messages: Value, mut room: usize) -> Vec<Spoken> {
    let mut newest_first = Vec::new();
    for index in (0..messages.len()).rev().take(MAX_RECENT_MESSAGES) {
        let (name, words) = match speech(messages, index, 4 * MAX_MESSAGE_LENGTH) {
            Some((Speaker::Person, words)) => ("Person", words),
            Some((Speaker::Model, words)) => ("Agent", words),
            _ => continue,
        };
        if !words.trim().is_empty() {
            room = room.saturating_sub(text::length(&words).min(MAX_MESSAGE_LENGTH));
            newest_first.push((name, words));
        }
        if room == 0 {
            break;
        }
    }
    newest_first
}

pub fn prompt(
    settings: &Settings,
    layers: &Layers,
    recent: &[Spoken],
    secrets: &Secrets,
) -> Prompt {
    let mut lines = String::new();
    let mut left_out = 0;
    for (name, words) in recent.iter().rev() {
        // A message is masked before it is cut, as half a secret is not recognised. It is put on
        // one line, so that no part of it can pass for another speaker's.
        let words = text::one_line(&secrets.mask(words));
        let kept = text::head(&words, MAX_MESSAGE_LENGTH);
        left_out += text::length(&words) - text::length(kept);
        let cut = if kept.len() < words.len() { " […]" } else { "" };
        lines.push_str(&format!("{name}: {kept}{cut}\n"));
    }
    let section = (MESSAGES, lines.as_str());
    let instructions = Instructions { task: TASK, language_of: section, has_labels: false };
    let mut prompt = instructions.prompt(settings, layers, &[section]);
    prompt.user.cuts.extend((left_out > 0).then_some((MESSAGES, left_out)));
    prompt
}

/// The summary in `reply`.
pub fn check(reply: &str) -> Result<String, Reason> {
    match reply::answer(reply)? {
        summary if reply::is_silence(summary) => Err(NONE),
        summary if text::length(summary) > MAX_WRITTEN_LENGTH => Err("too-long"),
        summary => Ok(summary.into()),
    }
}
