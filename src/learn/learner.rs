//! The steps of one run, in the order that they come.

use serde::Serialize;

use super::listing::{self, Listing};
use super::notes::{Notes, distinct};
use super::prompt::{self, Room};
use super::reading::Index;
use super::repeats::{self, Group};
use super::{checking, reply};
use crate::error::Result;
use crate::memory::{Companion, HostLayers};
use crate::project::Status;
use crate::value::Value;

/// One run over a project's conversations. Each step takes the project's [`Companion`], which
/// masks secrets and holds the suggestions and decisions.
pub struct Learner {
    notes: Notes,
    index: Index,
    groups: Vec<Group>,
    room: Room,
    /// The passages that each prompt of the plan is to judge.
    parts: Vec<Vec<usize>>,
    /// The passages in the latest prompt, in the order of their numbers.
    shown: Vec<usize>,
}

/// What would be sent to a model.
#[derive(Serialize)]
pub struct Plan {
    passages: usize,
    conversations: usize,
    prompts: usize,
    /// An estimate.
    tokens: usize,
}

impl Learner {
    /// Carries on from `stored` notes, if there are any.
    pub fn new(stored: Value, companion: &mut Companion, layers: &HostLayers) -> Result<Self> {
        let mut notes = Notes::read(stored)?;
        // A rule that was saved since the last run answers all that had been read by then.
        for saved in companion.for_learning(layers).1.decided() {
            let is_known = notes.saved.iter().any(|(id, _)| *id == saved.id);
            if saved.status == Status::Accepted && !is_known {
                notes.saved.push((saved.id.clone(), notes.sayings.len()));
            }
        }
        let (index, room) = (Index::of(&notes), Room::default());
        Ok(Self { notes, index, room, groups: Vec::new(), parts: Vec::new(), shown: Vec::new() })
    }

    /// Whether the transcript was read when it had this `stamp`.
    pub fn has_read(&self, name: &str, stamp: &str) -> bool {
        let known = self.index.transcript(name).and_then(|it| self.notes.transcripts.get(it));
        known.is_some_and(|known| !stamp.is_empty() && known.stamp == stamp)
    }

    /// Takes in `words`, which is `{ source, conversation, said: [{ text, kind, time, id }] }`.
    pub fn read(
        &mut self,
        companion: &mut Companion,
        name: &str,
        stamp: &str,
        words: Value,
    ) -> Result<()> {
        self.index.read(&mut self.notes, companion, (name, stamp), words)
    }

    /// Ends the reading, and cuts what is new into prompts of about `prompt_tokens` at most.
    pub fn plan(
        &mut self,
        companion: &mut Companion,
        layers: &HostLayers,
        prompt_tokens: usize,
    ) -> Plan {
        // A later message may have shown that a word in an earlier one is a secret.
        for passage in &mut self.notes.passages {
            passage.text = companion.masked(&passage.text);
        }
        self.groups = repeats::groups(&self.notes);
        self.room = Room::new(prompt_tokens, &companion.for_learning(layers).0);
        self.parts = prompt::parts(&self.notes, self.room);

        let prompts = self.parts.len();
        let tokens = (0..prompts).map(|part| prompt::tokens(&self.prompt(companion, layers, part)));
        let tokens = tokens.sum();
        let notes = &self.notes;
        let new = notes.sayings.iter().filter(|saying| !notes.is_judged(saying.passage));
        let conversations = distinct(new.map(|saying| notes.conversation(saying)).collect()).len();
        Plan { passages: self.parts.iter().map(Vec::len).sum(), conversations, prompts, tokens }
    }

    /// The prompt for one `part` of the plan, counted from 0.
    pub fn prompt(
        &mut self,
        companion: &mut Companion,
        layers: &HostLayers,
        part: usize,
    ) -> String {
        let (layers, log) = companion.for_learning(layers);
        let part = self.parts.get(part).map_or(&[][..], Vec::as_slice);
        self.shown = prompt::with_earlier(&self.notes, &self.groups, part, self.room);
        prompt::write(&self.notes, &self.shown, &layers, log, self.room)
    }

    /// Takes the reply to the latest prompt. Tells whether it could be read; if not, the next run
    /// asks again.
    pub fn answer(&mut self, companion: &mut Companion, layers: &HostLayers, reply: &str) -> bool {
        let Some(rules) = reply::read(&companion.masked(reply)) else { return false };
        checking::take(&mut self.notes, &self.shown, rules, &companion.for_learning(layers).0);
        for passage in &self.shown {
            self.notes.passages.get_mut(*passage).into_iter().for_each(|it| it.judged = true);
        }
        true
    }

    /// The best `limit` rules, which become pending suggestions. With no model (`offline`), the
    /// most repeated instructions follow those that a model found earlier.
    pub fn suggest(
        &self,
        companion: &mut Companion,
        layers: &HostLayers,
        limit: usize,
        offline: bool,
    ) -> Listing<'_> {
        let notes = &self.notes;
        let is_open = |group: &&Group| {
            notes.findings.is_empty() || group.passages.iter().any(|it| !notes.is_judged(*it))
        };
        let unjudged: Vec<_> = self.groups.iter().filter(|it| offline && is_open(it)).collect();
        let (layers, log) = companion.for_learning(layers);
        listing::list(notes, &unjudged, &layers, log, limit)
    }

    /// The agent that wrote each transcript, in this run or an earlier one.
    pub fn sources(&self) -> Vec<&str> {
        self.notes.transcripts.iter().map(|transcript| transcript.source.as_str()).collect()
    }

    /// What the next run starts from.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }
}
