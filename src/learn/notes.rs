//! What is kept between runs. It holds no secret.
//!
//! These types are format 1 of a stored file: a field that changes needs a new [`VERSION`].
//! A number in one of them is a place in one of the lists of [`Notes`].

use serde::{Deserialize, Serialize};

use crate::error::{Code, Result};
use crate::input::Input;
use crate::value::Value;

const VERSION: u32 = 1;

/// The words that were read, and what a model made of them.
#[derive(Default, Serialize, Deserialize)]
pub struct Notes {
    version: u32,
    pub(super) transcripts: Vec<Transcript>,
    pub(super) passages: Vec<Passage>,
    /// In the order in which they were read.
    pub(super) sayings: Vec<Saying>,
    pub(super) findings: Vec<Finding>,
    /// The id of each saved rule, and how many sayings were known when it was saved.
    pub(super) saved: Vec<(String, usize)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Transcript {
    pub name: String,
    /// The agent that wrote it.
    pub source: String,
    /// The host's word for the state of the file when it was read.
    pub stamp: String,
    /// The first transcript that was read of the same conversation.
    pub conversation: usize,
    /// Fingerprints of the session and the messages that were first met here, with spaces between.
    pub ids: String,
}

/// Words of the person or of a summary, kept once however often they were said.
#[derive(Serialize, Deserialize)]
pub struct Passage {
    pub text: String,
    pub by_person: bool,
    /// Whether a model has answered a prompt that held it.
    pub judged: bool,
}

/// One time that a passage was said.
#[derive(Serialize, Deserialize)]
pub struct Saying {
    pub passage: usize,
    pub transcript: usize,
    /// ISO 8601, or empty.
    pub time: String,
}

/// A rule that a model named, with the passages that were checked to hold its evidence.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub passages: Vec<usize>,
    /// The line of memory that says the same or the opposite, or nothing.
    pub memory_line: String,
    pub contradicts: bool,
}

impl Notes {
    /// Reads stored notes, or starts empty ones if there are none.
    pub fn read(stored: Value) -> Result<Self> {
        if !stored.exists() {
            return Ok(Self { version: VERSION, ..Self::default() });
        }
        if stored.get("version").number() != Some(VERSION.into()) {
            return Err(Code::BadSnapshot.error("notes are not in format 1"));
        }
        Input::stored("notes", stored).parse()
    }

    pub(super) fn text(&self, passage: usize) -> &str {
        self.passages.get(passage).map_or("", |passage| &passage.text)
    }

    pub(super) fn is_judged(&self, passage: usize) -> bool {
        self.passages.get(passage).is_some_and(|passage| passage.judged)
    }

    pub(super) fn is_by_person(&self, passage: usize) -> bool {
        self.passages.get(passage).is_some_and(|passage| passage.by_person)
    }

    pub(super) fn conversation(&self, saying: &Saying) -> usize {
        self.transcripts.get(saying.transcript).map_or(0, |transcript| transcript.conversation)
    }

    /// How many conversations hold any words.
    pub(super) fn count_conversations(&self) -> usize {
        let with_words = self.transcripts.iter().filter(|transcript| !transcript.ids.is_empty());
        distinct(with_words.map(|transcript| transcript.conversation).collect()).len()
    }

    /// Whether a finding cites each passage.
    pub(super) fn cited(&self) -> Vec<bool> {
        let mut cited = vec![false; self.passages.len()];
        for passage in self.findings.iter().flat_map(|finding| &finding.passages) {
            cited.get_mut(*passage).into_iter().for_each(|cited| *cited = true);
        }
        cited
    }
}

/// The sayings of each passage.
pub struct Sayings<'a> {
    notes: &'a Notes,
    by_passage: Vec<Vec<usize>>,
}

impl<'a> Sayings<'a> {
    pub fn of(notes: &'a Notes) -> Self {
        let mut by_passage = vec![Vec::new(); notes.passages.len()];
        for (place, saying) in notes.sayings.iter().enumerate() {
            by_passage.get_mut(saying.passage).into_iter().for_each(|list| list.push(place));
        }
        Self { notes, by_passage }
    }

    /// One saying of `passages` for each conversation, leaving out the first `skipped` that were
    /// read. The person's own words come before a summary's, and then the newest first.
    pub fn one_per_conversation(&self, passages: &[usize], skipped: usize) -> Vec<&'a Saying> {
        let notes = self.notes;
        let places = passages.iter().filter_map(|passage| self.by_passage.get(*passage)).flatten();
        let places = places.filter(|place| **place >= skipped);
        let order = |saying: &'a Saying| (notes.is_by_person(saying.passage), &saying.time);
        let mut all: Vec<_> = places.filter_map(|place| notes.sayings.get(*place)).collect();
        all.sort_unstable_by(|a, b| order(b).cmp(&order(a)));
        let mut met = vec![false; notes.transcripts.len()];
        all.retain(|saying| {
            met.get_mut(notes.conversation(saying)).is_some_and(|met| !std::mem::replace(met, true))
        });
        all
    }
}

/// The numbers in order, each once.
pub fn distinct(mut numbers: Vec<usize>) -> Vec<usize> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
