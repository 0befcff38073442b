//! The steps of one run, in the order that they come.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::checking;
use super::known::Known;
use super::listing::{Dates, Listed, Scales, Standing};
use super::notes::{Finding, Notes};
use super::prompt::{self, Room};
use super::reading::Index;
use super::repeats::{self, Group};
use crate::error::Result;
use crate::memory::{Companion, HostLayers};
use crate::project::evidence::{distinct, one_per_conversation};
use crate::project::{Change, Origin, Status, Suggestion};
use crate::snapshot;
use crate::text::matching::{Claim, Written};
use crate::text::secrets::MASK;
use crate::text::{Relation, Terms};
use crate::value::Value;

/// A listing is no longer than the list of suggestions that a project keeps pending.
const MAX_LISTED: usize = 100;

/// One run over a project's conversations. Each step takes a [`Companion`] of the project, which
/// masks secrets and holds the suggestions and decisions.
#[derive(Default)]
pub struct Learner {
    notes: Notes,
    index: Index,
    /// Passages that are worded alike, which a prompt shows together.
    alike: Vec<Group>,
    /// Whether the plan may send each passage.
    may_send: Vec<bool>,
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

/// The suggestions of one run.
#[derive(Serialize)]
pub struct Listing {
    conversations: usize,
    /// Best first.
    suggestions: Vec<Listed>,
    /// How many were past the limit.
    more: usize,
}

impl Learner {
    /// Carries on from `stored` notes, if there are any.
    pub fn new(stored: Value, companion: &Companion) -> Result<Self> {
        if !stored.exists() {
            return Ok(Self::default());
        }
        let notes = snapshot::notes::read(stored)?;
        let mut learner = Self { index: Index::of(&notes), notes, ..Self::default() };
        learner.mark_saved(companion);
        Ok(learner)
    }

    /// Takes in other notes of the same project, with the answers that were paid for.
    pub fn absorb(&mut self, stored: Value) -> Result<()> {
        self.index.absorb(&mut self.notes, snapshot::notes::read(stored)?);
        Ok(())
    }

    /// Whether the transcript was read when it had this `stamp`.
    pub fn has_read(&self, name: &str, stamp: &str) -> bool {
        let known = self.index.transcript(name).and_then(|it| self.notes.transcripts.get(it));
        known.is_some_and(|known| !stamp.is_empty() && known.stamp == stamp)
    }

    /// Takes in `words`: `{ source, conversation, folder, said: [{ text, kind, time, id }] }`.
    pub fn read(
        &mut self,
        companion: &mut Companion,
        name: &str,
        stamp: &str,
        words: Value,
    ) -> Result<()> {
        if self.notes.is_full() {
            let mut notes = std::mem::take(&mut self.notes);
            notes.make_room();
            *self = Self { index: Index::of(&notes), notes, ..Self::default() };
        }
        self.index.read(&mut self.notes, companion, (name, stamp), words)
    }

    /// Ends the reading, and cuts what is new into prompts of about `prompt_tokens` at most. If
    /// `only` names transcripts, what was said in no conversation of theirs is left out.
    pub fn plan(
        &mut self,
        companion: &mut Companion,
        layers: &HostLayers,
        prompt_tokens: usize,
        only: Option<&[String]>,
    ) -> Plan {
        self.mark_saved(companion);
        let notes = &mut self.notes;
        // A later message may have shown that a word in an earlier one is a secret.
        for passage in &mut notes.evidence.passages {
            passage.text = companion.masked_excerpt(&passage.text);
        }
        let named = only.into_iter().flatten().filter_map(|name| self.index.transcript(name));
        let named = named.filter_map(|place| notes.transcripts.get(place));
        let named: FxHashSet<_> = named.map(|it| notes.conversation_of(it)).collect();
        let evidence = &notes.evidence;
        let sayings =
            evidence.sayings.iter().filter(|it| only.is_none() || named.contains(&it.conversation));
        self.may_send = vec![false; evidence.passages.len()];
        for saying in sayings.clone() {
            self.may_send.get_mut(saying.passage).into_iter().for_each(|it| *it = true);
        }
        let conversations =
            one_per_conversation(sayings.filter(|it| !evidence.is_judged(it.passage))).len();

        self.alike = repeats::groups(evidence, |new, old| new.resemble(old).is_some());
        self.room = Room::new(prompt_tokens, &companion.masked_layers(layers));
        self.parts = prompt::parts(evidence, &self.may_send, self.room);
        let prompts = self.parts.len();
        let tokens =
            (0..prompts).map(|part| prompt::tokens(&self.prompt(companion, layers, part))).sum();
        Plan { passages: self.parts.iter().map(Vec::len).sum(), conversations, prompts, tokens }
    }

    /// The prompt for one `part` of the plan, counted from 0.
    pub fn prompt(
        &mut self,
        companion: &mut Companion,
        layers: &HostLayers,
        part: usize,
    ) -> String {
        let (layers, evidence) = (companion.masked_layers(layers), &self.notes.evidence);
        let part = self.parts.get(part).map_or(&[][..], Vec::as_slice);
        let may_send = |passage: &usize| self.may_send.get(*passage) == Some(&true);
        self.shown = prompt::with_earlier(&self.notes, &self.alike, part, self.room);
        self.shown.retain(may_send);
        // An unjudged rule is one of the person's own sentences.
        let mut declined: Vec<_> =
            companion.log().decided().filter(|it| it.status == Status::Dismissed).collect();
        declined.retain(|it| {
            it.is_judged() || self.shown.iter().any(|at| evidence.text(*at).contains(it.words()))
        });
        prompt::write(&self.notes, &self.shown, &layers, &declined, self.room)
    }

    /// Takes the reply to the latest prompt. Tells whether all of it could be read; if not, its
    /// passages stay unjudged.
    pub fn answer(&mut self, companion: &mut Companion, layers: &HostLayers, reply: &str) -> bool {
        let (reply, layers) = (companion.masked(reply), companion.masked_layers(layers));
        let is_whole =
            checking::take(&mut self.notes, &self.shown, &reply, &layers, companion.log());
        self.shown
            .iter()
            .filter(|_| is_whole)
            .for_each(|it| self.notes.evidence.set_judged(*it, true));
        is_whole
    }

    /// How many passages a model has answered about.
    pub fn count_judged(&self) -> usize {
        self.notes.evidence.passages.iter().filter(|passage| passage.is_judged).count()
    }

    /// Makes the next plan cover all passages. What was found stays.
    pub fn ask_again(&mut self) {
        self.notes.evidence.passages.iter_mut().for_each(|passage| passage.is_judged = false);
    }

    /// The lines of memory that the next three methods want [`Dates`] for.
    pub fn lines_to_date(
        &self,
        companion: &mut Companion,
        layers: &HostLayers,
        offline: bool,
    ) -> Vec<String> {
        let layers = companion.masked_layers(layers);
        Scales::new(&self.notes, &layers, companion.log(), &Dates::new())
            .lines_to_date(self.unjudged(offline))
    }

    /// The best `limit` rules, which become pending suggestions. With no model (`offline`), the
    /// most repeated instructions follow those that a model found earlier.
    pub fn suggest(
        &self,
        companion: &mut Companion,
        layers: &HostLayers,
        dates: &Dates,
        limit: usize,
        offline: bool,
    ) -> Listing {
        let layers = companion.masked_layers(layers);
        let scales = Scales::new(&self.notes, &layers, companion.log(), dates);
        let ranked = scales.ranked(self.unjudged(offline));
        let best = ranked.iter().take(limit.min(MAX_LISTED));
        let best: Vec<_> = best.map(|it| (scales.listed(it), scales.suggestion(it))).collect();
        let more = ranked.len() - best.len();
        let offer = |(mut listed, suggestion): (Listed, _)| {
            listed.id = offer(companion, suggestion);
            listed
        };
        let suggestions = best.into_iter().map(offer).collect();
        Listing { conversations: self.notes.count_conversations(), suggestions, more }
    }

    /// The hints that a model has judged to be rules and that memory lacks, the best first.
    pub fn waiting(
        &self,
        companion: &mut Companion,
        layers: &HostLayers,
        dates: &Dates,
    ) -> Vec<Suggestion> {
        let layers = companion.masked_layers(layers);
        let scales = Scales::new(&self.notes, &layers, companion.log(), dates);
        let lacking = scales.ranked(Vec::new()).into_iter().filter(|it| it.held_line().is_none());
        let learnt: Vec<_> =
            lacking.take(MAX_LISTED / 2).map(|it| scales.suggestion(&it)).collect();
        let ids: Vec<_> = learnt.into_iter().map(|it| offer(companion, it)).collect();
        let (log, memory) = (companion.log(), Written::of(&layers.memory));
        let is_held = |it: &Suggestion| {
            Claim::new(it.words())
                .closest_in(&memory)
                .is_some_and(|it| it.0.relation == Relation::Same)
        };
        let live = log.pending_hints().filter(|it| it.origin == Origin::Live && !is_held(it));
        ids.iter().filter_map(|id| log.get(id).ok()).chain(live).cloned().collect()
    }

    /// What [`said_again`](super::said_again) matches a message against. It changes nothing.
    pub fn known(&self, companion: &mut Companion, layers: &HostLayers) -> Vec<Known> {
        let layers = companion.masked_layers(layers);
        Scales::new(&self.notes, &layers, companion.log(), &Dates::new()).known()
    }

    /// Makes a rule that was said again a pending hint, unless it has been decided on or memory
    /// holds it. It needs no notes.
    pub fn raise(
        &self,
        companion: &mut Companion,
        layers: &HostLayers,
        known: &Known,
    ) -> Option<Suggestion> {
        let (layers, dates) = (companion.masked_layers(layers), Dates::new());
        let mut new =
            Scales::new(&self.notes, &layers, companion.log(), &dates).still_open(known)?;
        if known.id.is_none() {
            let old = companion.log().pending_hints().find(|old| old.content == new.content);
            new.evidence = old.and_then(|old| old.evidence.clone());
            new.id = offer(companion, new.clone());
        }
        Some(new)
    }

    /// The rules that are saved, wait or were declined.
    pub fn standings(
        &self,
        companion: &mut Companion,
        layers: &HostLayers,
        dates: &Dates,
    ) -> Vec<Standing> {
        let layers = companion.masked_layers(layers);
        Scales::new(&self.notes, &layers, companion.log(), dates).standings()
    }

    /// The agent that wrote each transcript, in this run or an earlier one.
    pub fn sources(&self) -> Vec<&str> {
        self.notes.transcripts.iter().map(|transcript| transcript.source.as_str()).collect()
    }

    /// What the next run starts from.
    pub fn notes(&self) -> impl Serialize + use<> {
        snapshot::notes::write(&self.notes)
    }

    /// Records how many sayings were known when each rule was saved. Where a saying has no time,
    /// only those read later count as the rule being said again.
    fn mark_saved(&mut self, companion: &Companion) {
        for saved in companion.log().decided().filter(|it| it.status == Status::Accepted) {
            if !self.notes.saved.iter().any(|(id, _)| *id == saved.id) {
                self.notes.saved.push((saved.id.clone(), self.notes.evidence.sayings.len()));
            }
        }
    }

    /// The repeated instructions that no rule of a model's cites, if the run is `offline`.
    fn unjudged(&self, offline: bool) -> Vec<Finding> {
        if !offline {
            return Vec::new();
        }
        let (Notes { evidence, findings, .. }, cited) = (&self.notes, self.notes.cited());
        let is_open = |Group { sentence, passages, .. }: &Group| {
            (findings.is_empty() || passages.iter().any(|it| !evidence.is_judged(*it)))
                && !passages.iter().any(|it| cited.get(*it) == Some(&true))
                && !sentence.contains(MASK)
        };
        let groups = repeats::groups(evidence, Terms::agrees_with).into_iter().filter(is_open);
        let finding = |it: Group| Finding {
            rule: it.sentence,
            passages: distinct(it.passages),
            ..Finding::default()
        };
        groups.map(finding).collect()
    }
}

/// Makes `new` a pending suggestion, and gives its id. One that is pending already keeps its id.
fn offer(companion: &mut Companion, new: Suggestion) -> String {
    let log = companion.log();
    let new = match log.pending_hints().find(|old| old.content == new.content) {
        Some(old) => Suggestion { id: old.id.clone(), ..new },
        None => log.named(new),
    };
    let id = new.id.clone();
    companion.project.apply(Change::Offered(new));
    id
}
