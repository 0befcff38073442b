//! A project's state, and every change that can be made to it.

use super::evidence::Evidence;
use super::pace::{Pace, Paced};
use super::recent::{Heard, MAX_NEW_THEMES};
use super::suggestion::{Kind, Suggestion};
use super::suggestion_log::SuggestionLog;
use crate::error::{Code, Result};
use crate::fingerprint::Fingerprint;
use crate::text::matching::is_quoted;
use crate::text::secrets::Secrets;

/// Changes that wait for a store which is down, or for a folder that has no state yet.
const MAX_UNSAVED: usize = 1_000;

/// What a project stores. It holds no secret.
#[derive(Clone, Default)]
pub struct State {
    /// Whether the project has ever had memory. If so, an accept must not start from an empty one.
    pub(crate) has_memory: bool,
    pub(crate) evidence: Evidence,
    pub(crate) suggestions: SuggestionLog,
    pub(crate) hint_pace: Pace,
    pub(crate) objection_pace: Pace,
}

/// One change, as a value, so that it can be made again on what another process has stored.
pub enum Change {
    SawMemory,
    /// Turns that count towards the pace of hints, and whose words are not kept.
    Turns(u32),
    Message(Heard),
    /// The sentences of a summary that the previous summary lacked.
    Sentences(Vec<Heard>),
    QuotesJudged,
    Paced(Kind, Paced),
    /// A model's new hint, objection or proposal.
    Suggested(Suggestion),
    /// A pending suggestion, new or in other words. It undoes no decision.
    Offered(Suggestion),
    Decided(Suggestion),
    /// What a conversation suggested and decided before it had a project.
    Adopted(Vec<Suggestion>),
    /// Texts that turned out to hold a secret, each with what replaces it.
    Masked(Vec<(String, String)>),
    /// Drops all that was said in the conversation with this key.
    Forgot(Fingerprint),
}

impl State {
    /// Tells whether the change could be made: the same hint may have been stored meanwhile.
    fn apply(&mut self, change: &Change) -> bool {
        match change {
            Change::SawMemory => self.has_memory = true,
            Change::Turns(turns) => {
                self.hint_pace.note(Paced::Turns(*turns));
                self.objection_pace.note(Paced::Turns(*turns));
            }
            Change::Message(heard) => {
                let is_new = self.evidence.add_message(heard.clone());
                self.apply(&Change::Turns(is_new.into()));
            }
            Change::Sentences(sentences) => self.evidence.add_sentences(sentences),
            Change::QuotesJudged => {
                self.evidence.passages.iter_mut().for_each(|it| it.is_judged = true);
            }
            Change::Paced(Kind::Hint, paced) => self.hint_pace.note(*paced),
            Change::Paced(Kind::Objection, paced) => self.objection_pace.note(*paced),
            Change::Paced(Kind::Proposal, _) => {}
            Change::Suggested(new) => {
                if new.kind == Kind::Hint && self.suggestions.repeated_by(new).is_some() {
                    return false;
                }
                self.suggestions.offer(new);
                self.apply(&Change::Paced(new.kind, Paced::Suggestion));
            }
            Change::Offered(suggestion) => self.suggestions.offer(suggestion),
            Change::Decided(suggestion) => self.suggestions.put(suggestion),
            Change::Adopted(suggestions) => self.suggestions.adopt(suggestions),
            Change::Masked(pairs) => {
                let passages = self.evidence.passages.iter_mut().map(|passage| &mut passage.text);
                for text in passages.chain(self.suggestions.texts()) {
                    if let Some((_, masked)) = pairs.iter().find(|(plain, _)| plain == text) {
                        text.clone_from(masked);
                    }
                }
            }
            Change::Forgot(source) => {
                let is_said = |quote: &str, evidence: &Evidence| {
                    evidence.passages.iter().any(|passage| is_quoted(quote, &passage.text))
                };
                let before = self.evidence.clone();
                self.evidence.retain(|_, saying| saying.source != *source);
                for entry in &mut self.suggestions.entries {
                    entry
                        .evidence
                        .take_if(|it| is_said(it, &before) && !is_said(it, &self.evidence));
                }
            }
        }
        true
    }

    pub(crate) fn check_limits(&self) -> Result<()> {
        if self.evidence.is_within_live_limits() && self.suggestions.is_within_limits() {
            return Ok(());
        }
        Err(Code::BadSnapshot.error("snapshot holds more hint state than a project can"))
    }
}

/// A project as one process knows it: load what is stored, apply changes, and commit them. If
/// another process commits first, loading makes the changes again on what that one stored.
#[derive(Default)]
pub struct Project {
    state: State,
    /// The changes since the last commit. A tap's own project keeps none: its snapshot has it all.
    unsaved: Option<Vec<Change>>,
    /// The ids of new hints that another process turned out to have made first.
    withdrawn: Vec<String>,
    /// Whether the state was loaded after its texts were last searched for secrets.
    is_unmasked: bool,
}

impl Project {
    /// The project of a tap that shares none.
    pub fn of_one_tap(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// A project that is stored apart from its conversations.
    pub fn shared() -> Self {
        Self { unsaved: Some(Vec::new()), ..Self::default() }
    }

    /// The state, with all changes made.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The state, for changes that are worked out after each load and so are never committed.
    pub(crate) fn loaded_state(&mut self) -> &mut State {
        &mut self.state
    }

    /// Goes on from `stored`, with the changes that it lacks made again.
    pub fn load(&mut self, stored: State) -> Result<()> {
        stored.check_limits()?;
        (self.state, self.is_unmasked) = (stored, true);
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.retain(|change| {
                let is_made = self.state.apply(change);
                if let (false, Change::Suggested(hint)) = (is_made, change) {
                    self.withdrawn.push(hint.id.clone());
                }
                is_made
            });
        }
        Ok(())
    }

    pub(crate) fn apply(&mut self, change: Change) {
        self.state.apply(&change);
        let Some(unsaved) = &mut self.unsaved else { return };
        let may_go = |it: &Change| {
            !matches!(it, Change::Decided(_) | Change::Suggested(_) | Change::Adopted(_))
        };
        if let Some(oldest) =
            unsaved.iter().position(may_go).filter(|_| unsaved.len() >= MAX_UNSAVED)
        {
            unsaved.remove(oldest);
        }
        unsaved.push(change);
    }

    /// How many changes the state holds that are not committed.
    pub fn count_unsaved(&self) -> usize {
        self.unsaved.as_ref().map_or(0, Vec::len)
    }

    /// Notes that a state with the first `count` of those changes was stored.
    pub fn commit(&mut self, count: usize) {
        self.unsaved.iter_mut().for_each(|unsaved| drop(unsaved.drain(..count.min(unsaved.len()))));
    }

    /// Whether the new hint `id` must not be shown after all. Tells so once.
    pub fn take_withdrawal(&mut self, id: &str) -> bool {
        self.withdrawn.extract_if(.., |withdrawn| withdrawn == id).count() > 0
    }

    /// Takes in the evidence and the suggestions of `other`.
    pub fn absorb(&mut self, other: State) -> Result<()> {
        other.check_limits()?;
        let State { evidence, suggestions, .. } = other;
        let heard = evidence
            .sayings
            .iter()
            .map(|it| Heard { text: evidence.text(it.passage).into(), saying: it.clone() });
        let (sentences, messages): (Vec<_>, Vec<_>) =
            heard.partition(|it| evidence.is_from_summary(it.saying.passage));
        messages.into_iter().for_each(|message| self.apply(Change::Message(message)));
        sentences
            .chunks(MAX_NEW_THEMES)
            .for_each(|some| self.apply(Change::Sentences(some.into())));
        self.apply(Change::Adopted(suggestions.entries));
        Ok(())
    }

    /// Drops what the conversation that the host calls `key` has said.
    pub fn forget(&mut self, key: &str) {
        self.apply(Change::Forgot(Fingerprint::of(key)));
    }

    /// Takes `secrets` out of every text, if they are new or the texts are.
    pub(crate) fn mask(&mut self, secrets: &Secrets, are_new: bool) {
        if !std::mem::take(&mut self.is_unmasked) && !are_new {
            return;
        }
        let passages = self.state.evidence.passages.iter();
        let passages = passages.map(|it| (it.text.clone(), secrets.mask_excerpt(&it.text)));
        let others = self.state.suggestions.texts().map(|it| (it.clone(), secrets.mask(it)));
        let pairs: Vec<_> =
            passages.chain(others).filter(|(plain, masked)| plain != masked).collect();
        if !pairs.is_empty() {
            self.apply(Change::Masked(pairs));
        }
    }
}
