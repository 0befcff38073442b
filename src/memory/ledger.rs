//! What was put to the person, and what they decided.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use crate::digest;
use crate::error::{Code, Error, Result};

/// The oldest undecided record makes room for a new one. A decision is never dropped.
const MAX_PENDING: usize = 100;
pub const MAX_DECISIONS: usize = 10_000;
const MAX_LISTED: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Hint,
    Objection,
    Proposal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pending,
    Accepted,
    Dismissed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Foundation,
    Memory,
    Summary,
}

/// A line that something seems to disagree with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conflict {
    pub layer: Layer,
    pub line: String,
}

/// One hint, objection or proposal. Hosts store it, in snapshots and in project folders.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Names it in `accept` and `dismiss`.
    pub id: String,
    pub(super) kind: Kind,
    pub(super) status: Status,
    /// What the person reads.
    pub content: String,
    /// The line for memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The quote that was found in the summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) conflict: Option<Conflict>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) edits: Vec<Edit>,
    /// Its dismissal was undone, so its theme may be raised again.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) reopened: bool,
}

impl Record {
    pub(super) fn new(kind: Kind, content: String) -> Self {
        Self {
            id: String::new(),
            kind,
            status: Status::Pending,
            content,
            rule: None,
            evidence: None,
            conflict: None,
            edits: Vec::new(),
            reopened: false,
        }
    }

    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.content];
        texts.extend(&mut self.rule);
        texts.extend(&mut self.evidence);
        texts.extend(self.conflict.as_mut().map(|conflict| &mut conflict.line));
        for Edit { old, new } in &mut self.edits {
            texts.extend(old);
            texts.extend(new);
        }
        texts
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    issued: u32,
    /// Oldest first.
    records: Vec<Record>,
}

impl Ledger {
    /// Keeps a new record, and gives it with its id.
    pub fn add(&mut self, mut record: Record) -> Record {
        self.issued = self.issued.wrapping_add(1);
        // The digest keeps an id from another conversation from naming the wrong rule here.
        let words = digest::whole(record.rule.as_deref().unwrap_or_default());
        let words = digest::mix(words, digest::whole(&record.content));
        record.id = format!("h{}-{words:08x}", self.issued);
        self.records.retain(|old| !(old.reopened && old.content == record.content));
        if self.records.len() - self.decided() >= MAX_PENDING
            && let Some(oldest) = self.records.iter().position(|old| old.status == Status::Pending)
        {
            self.records.remove(oldest);
        }
        self.records.push(record.clone());
        record
    }

    /// Takes in decisions from elsewhere. Those made here have the last word.
    pub fn adopt(&mut self, mut decisions: Vec<Record>) {
        for own in self.records.drain(..) {
            match decisions.iter().position(|decision| decision.id == own.id) {
                Some(_) if own.status == Status::Pending && !own.reopened => continue,
                Some(place) => drop(decisions.remove(place)),
                None => {}
            }
            decisions.push(own);
        }
        self.records = decisions;
    }

    pub fn get(&mut self, id: &str) -> Result<&mut Record> {
        let record = self.records.iter_mut().find(|record| record.id == id);
        record.ok_or_else(|| Code::InvalidInput.error("id names no hint of this tap"))
    }

    /// Sets a record's status, unless that would be one decision too many.
    pub fn decide(&mut self, id: &str, status: Status) -> Result<&mut Record> {
        let full = self.decided() >= MAX_DECISIONS;
        let record = self.get(id)?;
        if full && record.status == Status::Pending {
            return Err(Error::too_large("decisions", MAX_DECISIONS, "records"));
        }
        record.status = status;
        record.reopened = status == Status::Pending;
        Ok(record)
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The records that must not be said again, newest first.
    pub fn said(&self, kind: Kind) -> impl Iterator<Item = &Record> {
        self.records.iter().rev().filter(move |record| record.kind == kind && !record.reopened)
    }

    /// The newest of those, dismissed or not, as a list for a prompt.
    pub fn listed(&self, kind: Kind, dismissed: bool) -> String {
        let wanted = |record: &&Record| (record.status == Status::Dismissed) == dismissed;
        let line = |record: &Record| match &record.rule {
            Some(rule) => format!("- {} ({rule})\n", record.content),
            None => format!("- {}\n", record.content),
        };
        self.said(kind).filter(wanted).take(MAX_LISTED).map(line).collect()
    }

    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.records.iter_mut().flat_map(Record::texts)
    }

    pub fn is_sound(&self) -> bool {
        self.records.len() <= 2 * (MAX_DECISIONS + MAX_PENDING)
    }

    fn decided(&self) -> usize {
        self.records.iter().filter(|record| record.status != Status::Pending).count()
    }
}
