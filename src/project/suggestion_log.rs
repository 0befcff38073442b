//! What was put to the person, and what they decided.

use rustc_hash::{FxHashMap, FxHashSet};

use super::suggestion::{Kind, Status, Suggestion};
use crate::error::{Code, Error, Result};
use crate::fingerprint::Fingerprint;
use crate::text::matching::Claim;

/// The oldest undecided suggestion makes room for a new one. A decision is never dropped.
const MAX_PENDING: usize = 100;
pub const MAX_DECISIONS: usize = 10_000;

#[derive(Clone, Default, PartialEq)]
pub struct SuggestionLog {
    /// The number in the latest id.
    pub last_number: u32,
    /// Oldest first.
    pub entries: Vec<Suggestion>,
}

impl SuggestionLog {
    /// Keeps a new suggestion, and gives it with its id.
    pub fn add(&mut self, mut new: Suggestion) -> Suggestion {
        self.last_number = self.last_number.wrapping_add(1);
        // The fingerprint keeps an id from another conversation from naming the wrong rule here.
        let words = Fingerprint::of(new.rule.as_deref().unwrap_or_default()).and(&new.content);
        new.id = format!("h{}-{:08x}", self.last_number, words.0 as u32);
        self.entries.retain(|old| !(old.reopened && old.content == new.content));
        self.push(new.clone());
        new
    }

    fn push(&mut self, new: Suggestion) {
        if !new.is_decided()
            && self.entries.len() - self.decided().count() >= MAX_PENDING
            && let Some(oldest) = self.entries.iter().position(|old| !old.is_decided())
        {
            self.entries.remove(oldest);
        }
        self.entries.push(new);
    }

    /// Makes the changes that led from the entries of `base` to `changed`.
    pub fn take_changes(&mut self, changed: &Self, base: &[Suggestion]) {
        self.last_number = self.last_number.max(changed.last_number);
        let has = |list: &[Suggestion], id: &str| list.iter().any(|entry| entry.id == id);
        self.entries
            .retain(|it| it.is_decided() || !has(base, &it.id) || has(&changed.entries, &it.id));
        for (place, new) in changed.entries.iter().enumerate() {
            // Nearly all are where they were, which spares a search among thousands of decisions.
            let before = base.get(place).filter(|it| it.id == new.id);
            let before = before.or_else(|| base.iter().find(|it| it.id == new.id));
            if before == Some(new) {
                continue;
            }
            let Some(own) = self.entries.iter_mut().find(|own| own.id == new.id) else {
                self.push(new.clone());
                continue;
            };
            let takes_it = match before {
                // A rule that was only worded here must not undo a decision made elsewhere.
                Some(before) => before.status != new.status || own.status == new.status,
                None => new.is_decided() && !own.is_decided() && !own.reopened,
            };
            if takes_it {
                *own = new.clone();
            }
        }
    }

    /// Takes out the hint `id` if another tap has put the same one in `stored` since `base`.
    pub fn withdraw_if_in(&mut self, id: &str, base: Option<&Self>, stored: &Self) -> bool {
        let is_unstored = |it: &Suggestion| base.is_none_or(|base| !base.entries.contains(it));
        let Some(new) = self.entries.iter().find(|it| it.id == id && is_unstored(it)) else {
            return false;
        };
        let claim = Claim::new(new.rule.as_deref().unwrap_or(new.model_words()));
        let is_repeat = stored.already_made(Kind::Hint).any(|old| old.is_repeated_by(new, &claim));
        self.entries.retain(|entry| !is_repeat || entry.id != id);
        is_repeat
    }

    pub fn get(&mut self, id: &str) -> Result<&mut Suggestion> {
        let entry = self.entries.iter_mut().find(|entry| entry.id == id);
        entry.ok_or_else(|| Code::InvalidInput.error("id names no hint of this tap"))
    }

    /// Sets a suggestion's status, unless that would be one decision too many.
    pub fn decide(&mut self, id: &str, status: Status) -> Result<&mut Suggestion> {
        let is_full = self.decided().count() >= MAX_DECISIONS;
        let entry = self.get(id)?;
        if is_full && !entry.is_decided() {
            return Err(Error::too_large("decisions", MAX_DECISIONS, "records"));
        }
        entry.set_status(status);
        Ok(entry)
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
                    *own = Suggestion { edits: std::mem::take(&mut own.edits), ..decision.clone() };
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
