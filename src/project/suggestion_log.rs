//! What was put to the person, and what they decided.

use rustc_hash::{FxHashMap, FxHashSet};

use super::suggestion::{Kind, Status, Suggestion};
use crate::error::{Code, Error, Result};
use crate::fingerprint::Fingerprint;
use crate::text;
use crate::text::matching::Claim;

/// The oldest undecided suggestion makes room for a new one. A decision is never dropped.
const MAX_PENDING: usize = 100;
pub const MAX_DECISIONS: usize = 10_000;

#[derive(Clone, Default)]
pub struct SuggestionLog {
    /// The number in the latest id.
    pub last_number: u32,
    /// Oldest first.
    pub entries: Vec<Suggestion>,
}

impl SuggestionLog {
    /// `new` with the id that it is to have.
    pub fn named(&self, new: Suggestion) -> Suggestion {
        // The fingerprint keeps an id from another conversation from naming the wrong rule here.
        let words = Fingerprint::of(new.rule.as_deref().unwrap_or_default()).and(&new.content);
        let number = self.last_number.wrapping_add(1);
        Suggestion { id: format!("h{number}-{:08x}", words.0 as u32), ..new }
    }

    /// Keeps a pending suggestion as the newest, unless it has been decided meanwhile.
    pub fn offer(&mut self, new: &Suggestion) {
        match self.get(&new.id) {
            Ok(old) if old.is_decided() => return,
            Ok(_) => {}
            Err(_) => self.last_number = self.last_number.wrapping_add(1),
        }
        self.entries
            .retain(|old| old.id != new.id && !(old.reopened && old.content == new.content));
        self.put(new);
    }

    /// Replaces the entry with the same id, or adds one.
    pub fn put(&mut self, new: &Suggestion) {
        if let Some(old) = self.entries.iter_mut().find(|old| old.id == new.id) {
            return old.clone_from(new);
        }
        if !new.is_decided()
            && self.entries.len() - self.decided().count() >= MAX_PENDING
            && let Some(oldest) = self.entries.iter().position(|old| !old.is_decided())
        {
            self.entries.remove(oldest);
        }
        self.entries.push(new.clone());
    }

    /// The suggestions among `others` that this log lacks, or that decide one which it never has.
    pub fn lacking(&self, others: &[Suggestion]) -> Vec<Suggestion> {
        let own: FxHashMap<_, _> = self.entries.iter().map(|it| (&it.id, it)).collect();
        let is_news = |other: &&Suggestion| {
            own.get(&other.id)
                .is_none_or(|it| other.is_decided() && !it.is_decided() && !it.reopened)
        };
        others.iter().filter(is_news).cloned().collect()
    }

    pub fn adopt(&mut self, others: &[Suggestion]) {
        self.lacking(others).iter().for_each(|other| self.put(other));
    }

    pub fn get(&self, id: &str) -> Result<&Suggestion> {
        let entry = self.entries.iter().find(|entry| entry.id == id);
        entry.ok_or_else(|| Code::InvalidInput.error("id names no hint or rule of this project"))
    }

    /// The suggestion with another status, unless that would be one decision too many.
    pub fn with_status(&self, id: &str, status: Status) -> Result<Suggestion> {
        let mut entry = self.get(id)?.clone();
        if !entry.is_decided() && self.decided().count() >= MAX_DECISIONS {
            return Err(Error::too_large("decisions", MAX_DECISIONS, "records"));
        }
        entry.set_status(status);
        Ok(entry)
    }

    /// The earlier hint that `new` only rewords.
    pub fn repeated_by(&self, new: &Suggestion) -> Option<&Suggestion> {
        let claim = Claim::new(new.words());
        let has_same_sentence = |old: &Suggestion| {
            (old.rule.is_none() || new.rule.is_none())
                && text::letters(old.model_words()) == text::letters(new.model_words())
        };
        // A sentence that no model judged has not been put to the person as a rule.
        let mut earlier =
            self.already_made(Kind::Hint).filter(|it| it.is_judged() || it.is_decided());
        earlier.find(|old| old.says(&claim) || has_same_sentence(old))
    }

    /// Takes in decisions from elsewhere. Where one was also made or undone here, that stands.
    pub fn merge(&mut self, mut decisions: Vec<Suggestion>) {
        let ids =
            |list: &[Suggestion]| list.iter().map(|it| it.id.clone()).collect::<FxHashSet<_>>();
        let theirs = ids(&decisions);
        self.entries.retain(|own| own.is_decided() || own.reopened || !theirs.contains(&own.id));
        let ours = ids(&self.entries);
        decisions.retain(|decision| !ours.contains(&decision.id));
        self.entries.splice(..0, decisions);
    }

    /// Takes `decisions` as the last word: they replace ours, and a dismissal that they lack is
    /// undone. An accept that they lack stays, as its rule is in memory. Tells whether any
    /// dismissal was undone.
    pub fn overrule(&mut self, decisions: Vec<Suggestion>) -> bool {
        let by_id: FxHashMap<_, _> = decisions.iter().map(|it| (it.id.as_str(), it)).collect();
        let mut any_undone = false;
        for own in &mut self.entries {
            match by_id.get(own.id.as_str()) {
                Some(&decision) if own.is_decided() || own.reopened => {
                    let (edits, origin) = (std::mem::take(&mut own.edits), own.origin);
                    *own = Suggestion { edits, origin, ..decision.clone() };
                }
                None if own.status == Status::Dismissed => {
                    own.set_status(Status::Pending);
                    any_undone = true;
                }
                _ => {}
            }
        }
        self.merge(decisions);
        any_undone
    }

    pub fn decided(&self) -> impl Iterator<Item = &Suggestion> {
        self.entries.iter().filter(|entry| entry.is_decided())
    }

    pub fn pending_hints(&self) -> impl Iterator<Item = &Suggestion> {
        self.entries.iter().filter(|entry| !entry.is_decided() && entry.kind == Kind::Hint)
    }

    /// The suggestions that must not be made again, newest first.
    pub fn already_made(&self, kind: Kind) -> impl Iterator<Item = &Suggestion> {
        self.entries.iter().rev().filter(move |entry| entry.kind == kind && !entry.reopened)
    }

    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.entries.iter_mut().flat_map(Suggestion::texts)
    }

    pub fn is_within_limits(&self) -> bool {
        self.entries.len() <= 2 * (MAX_DECISIONS + MAX_PENDING)
    }
}
