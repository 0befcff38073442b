//! What is kept between runs: the evidence, where it was read, and what a model made of it.

use crate::fingerprint::Fingerprint;
use crate::project::evidence::{Evidence, Saying, distinct, one_per_conversation};
use crate::text::matching::Claim;

/// Keeps the notes within what a host reads back.
pub const MAX_SAYINGS: usize = 60_000;

/// The notes hold no secret. A number in them is a place in one of their lists.
#[derive(Default)]
pub struct Notes {
    pub transcripts: Vec<Transcript>,
    pub evidence: Evidence,
    pub findings: Vec<Finding>,
    /// The id of each saved rule, and how many sayings were known when it was saved.
    pub saved: Vec<(String, usize)>,
}

#[derive(Clone, Default)]
pub struct Transcript {
    pub name: String,
    /// The agent that wrote it.
    pub source: String,
    /// Any text of the caller's that changes when the file does. If empty, the file is read again.
    pub stamp: String,
    /// The first transcript that was read of the same conversation.
    pub conversation: usize,
    /// Fingerprints of the session and the messages that were first met here, with spaces between.
    pub ids: String,
    /// Where the conversation ran, from the top of the work tree.
    pub folder: String,
}

/// A rule that a model named, with the passages that were checked to hold its evidence.
#[derive(Clone, Default)]
pub struct Finding {
    pub rule: String,
    pub passages: Vec<usize>,
    /// The line of memory that says the same or the opposite, or nothing.
    pub memory_line: String,
    pub contradicts: bool,
    /// Whether it is about the person or their machine, and not about the project.
    pub is_personal: bool,
}

impl Notes {
    pub fn add_saying(&mut self, passage: usize, transcript: usize, time: String) {
        let Some(transcript) = self.transcripts.get(transcript) else { return };
        self.evidence.sayings.push(Saying {
            passage,
            by_person: !self.evidence.is_from_summary(passage),
            source: Fingerprint::of(&transcript.name),
            conversation: self.conversation_of(transcript),
            time,
            ..Saying::default()
        });
    }

    pub fn conversation_of(&self, transcript: &Transcript) -> Fingerprint {
        Fingerprint::of(&self.transcripts.get(transcript.conversation).unwrap_or(transcript).name)
    }

    /// Adds a rule, or its evidence to the same rule found before.
    pub fn add_finding(&mut self, new: Finding) {
        let claim = Claim::new(&new.rule);
        let Some(known) = self.findings.iter_mut().find(|it| claim.is_same_as(&it.rule)) else {
            return self.findings.push(new);
        };
        known.passages = distinct([&*known.passages, &new.passages].concat());
        known.is_personal |= new.is_personal;
        if !new.memory_line.is_empty() {
            (known.memory_line, known.contradicts) = (new.memory_line, new.contradicts);
        }
    }

    pub fn is_full(&self) -> bool {
        self.evidence.sayings.len() >= MAX_SAYINGS
    }

    /// Drops the oldest sayings in which a model found no rule, up to a quarter of what the notes
    /// can hold. The ids of their messages stay, so they are not read or paid for again.
    pub fn make_room(&mut self) {
        let (evidence, cited) = (&self.evidence, self.cited());
        let is_spent = |(_, it): &(usize, &Saying)| {
            evidence.is_judged(it.passage) && cited.get(it.passage) != Some(&true)
        };
        let spent = evidence.sayings.iter().enumerate().filter(is_spent);
        let dropped: Vec<_> = spent.map(|(place, _)| place).take(MAX_SAYINGS / 4).collect();
        let old_places = self.evidence.retain(|place, _| dropped.binary_search(&place).is_err());
        for Finding { passages, .. } in &mut self.findings {
            *passages = passages.iter().flat_map(|it| old_places.binary_search(it)).collect();
        }
        for (_, known) in &mut self.saved {
            *known -= dropped.partition_point(|place| place < known);
        }
    }

    /// How many conversations hold any words.
    pub fn count_conversations(&self) -> usize {
        let with_words = self.transcripts.iter().filter(|transcript| !transcript.ids.is_empty());
        distinct(with_words.map(|transcript| transcript.conversation).collect()).len()
    }

    /// Whether a finding cites each passage.
    pub fn cited(&self) -> Vec<bool> {
        let mut cited = vec![false; self.evidence.passages.len()];
        for passage in self.findings.iter().flat_map(|finding| &finding.passages) {
            cited.get_mut(*passage).into_iter().for_each(|cited| *cited = true);
        }
        cited
    }
}

/// The sayings of each passage.
pub struct Sayings<'a> {
    evidence: &'a Evidence,
    by_passage: Vec<Vec<usize>>,
}

impl<'a> Sayings<'a> {
    pub fn of(evidence: &'a Evidence) -> Self {
        Self { evidence, by_passage: evidence.by_passage() }
    }

    /// The saying with which a passage was first read.
    pub fn first(&self, passage: usize) -> Option<&'a Saying> {
        self.evidence.sayings.get(*self.by_passage.get(passage)?.first()?)
    }

    /// One saying of `passages` for each conversation, if it `counts` by its place and time.
    /// The person's own words come before a summary's, and then the newest first.
    pub fn best(
        &self,
        passages: &[usize],
        counts: impl Fn(usize, &str) -> bool,
    ) -> Vec<&'a Saying> {
        let places = passages.iter().filter_map(|passage| self.by_passage.get(*passage)).flatten();
        let counted =
            |at: &usize| self.evidence.sayings.get(*at).filter(|it| counts(*at, &it.time));
        let mut all: Vec<_> = places.filter_map(counted).collect();
        all.sort_by(|a, b| (b.by_person, &b.time).cmp(&(a.by_person, &a.time)));
        one_per_conversation(all)
    }
}
