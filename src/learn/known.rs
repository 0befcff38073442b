//! The undecided rules in a form that a hook can match a message against, without the notes.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::notes::Finding;
use super::{passages, repeats};
use crate::project::evidence::distinct;
use crate::text::restating::{Sentence, Wordings};

pub const LEAST_CONVERSATIONS: usize = 2;
/// How a Japanese sentence ends when it reports or asks what was done.
const REPORTS: &str = "た たよ たね たか たの たっけ ですか のか";

/// A rule that a model found, and that the person has not decided on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Known {
    /// The id of a live hint. A rule that `learn` found gets one when it is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The line for memory, or a live hint's sentence if it has none.
    pub rule: String,
    /// In how many conversations it was said.
    pub conversations: usize,
    /// Whether memory held the rule when the index was written. Another work tree's may differ.
    pub is_held: bool,
    pub(super) is_personal: bool,
    pub(super) memory_line: String,
    pub(super) contradicts: bool,
    /// The names of the latest transcripts in which the rule was said.
    pub(super) transcripts: Vec<String>,
    pub(super) wordings: Wordings,
}

/// A rule that a message says again.
#[derive(Serialize)]
pub struct Repeat {
    /// Its place among the known rules.
    pub place: usize,
    /// In how many conversations it has now been said.
    pub conversations: usize,
}

impl Known {
    pub(super) fn new<'a>(finding: &Finding, quotes: impl Iterator<Item = &'a str>) -> Self {
        let quotes: Vec<_> = quotes.map(|quote| requests(quote).collect()).collect();
        Self {
            id: None,
            rule: finding.rule.clone(),
            conversations: 1,
            is_held: false,
            is_personal: finding.is_personal,
            memory_line: finding.memory_line.clone(),
            contradicts: finding.contradicts,
            transcripts: Vec::new(),
            wordings: Wordings::new(&finding.rule, &quotes),
        }
    }

    pub(super) fn finding(&self) -> Finding {
        Finding {
            rule: self.rule.clone(),
            memory_line: self.memory_line.clone(),
            contradicts: self.contradicts,
            ..Finding::default()
        }
    }
}

/// What a message of the person's is matched against.
#[derive(Deserialize)]
pub struct Hearing {
    known: Vec<Known>,
    /// The message's conversation, named by any part of its transcript's name, such as its id.
    conversation: String,
    /// A rule's place, and a conversation that said it after the notes were written.
    heard: Vec<(usize, String)>,
}

/// The rules that `message` says again and that two conversations now show, the most said first.
pub fn said_again(message: &str, Hearing { known, conversation, heard }: &Hearing) -> Vec<Repeat> {
    let sentences: Vec<_> = passages::of_message(message).into_iter().flat_map(requests).collect();
    let is_said = |(_, it): &(usize, &Known)| sentences.iter().any(|one| it.wordings.are_in(one));
    let repeat = |(place, rule): (usize, &Known)| {
        let since = heard.iter().filter(|it| it.0 == place).map(|it| it.1.as_str());
        let mut new = distinct(since.chain([conversation.as_str()]).collect());
        new.retain(|it| !rule.transcripts.iter().any(|name| is_named(name, it)));
        Repeat { place, conversations: rule.conversations + new.len() }
    };
    let mut repeats: Vec<_> = known.iter().enumerate().filter(is_said).map(repeat).collect();
    repeats.retain(|it| it.conversations >= LEAST_CONVERSATIONS);
    repeats.sort_by_key(|it| Reverse(it.conversations));
    repeats
}

/// Whether a transcript's name holds the conversation's as a whole word: 1 is not in `12.jsonl`.
fn is_named(transcript: &str, conversation: &str) -> bool {
    let is_part = |char: char| char.is_ascii_alphanumeric();
    let around = transcript.rsplit_once(conversation);
    around.is_some_and(|(before, after)| !before.ends_with(is_part) && !after.starts_with(is_part))
}

fn requests(passage: &str) -> impl Iterator<Item = Sentence> {
    repeats::instructions(passage).filter(|it| !is_report(it)).map(Sentence::new)
}

/// "I opened a draft PR" has the words of a rule, and asks for nothing.
fn is_report(sentence: &str) -> bool {
    let sentence = sentence.trim_end_matches(['。', '？', '！', '?', '!', '.']).to_lowercase();
    let mut words = sentence.split([' ', '\'', '’']);
    let is_past = |word: &str| {
        word.ends_with("ed") && !["need", "asked"].contains(&word)
            || ["ve", "already", "just", "ran", "made", "wrote"].contains(&word)
    };
    matches!(words.next(), Some("i" | "we" | "you")) && words.next().is_some_and(is_past)
        || REPORTS.split(' ').any(|end| sentence.ends_with(end)) && !sentence.contains("言")
}
