//! A revision of project memory that the person asked for.
//!
//! The model names single lines and never returns a file, so what it did not see (a secret, a part
//! cut for the budget) cannot be lost.

use super::Companion;
use super::call::{self, Job, NO_MODEL, Reply};
use super::edit::{self, Edit};
use super::instructions::Question;
use super::known::{Claim, words_of};
use super::language::Relation;
use super::layers::Layers;
use super::ledger::{Kind, Record, Status};
use super::outcome::Outcome;
use super::prompt;
use super::reply::{self, NONE, Refusal, UNREADABLE};
use super::secrets::MASK;
use crate::error::Result;
use crate::fields::Field;

const HELD: &str = "proposal-held";
/// Twice what the instructions allow. More is a rewrite.
const MAX_EDITS: usize = 16;

impl Companion {
    /// Asks for a few edits to project memory.
    pub fn propose_memory(&mut self, layers: &Field) -> Result<Outcome> {
        if self.calls.is_asking(Question::Revision) {
            return Err(call::busy("proposeMemory"));
        }
        let layers = self.read_layers(layers, "")?;
        let themes = self.state.themes.report();
        let dismissed = self.state.ledger.listed(Kind::Hint, true);
        let mut sections = layers.sections();
        sections.extend([(prompt::THEMES, themes.as_str()), (prompt::DISMISSED, &dismissed)]);
        let source = if layers.memory.trim().is_empty() { &layers.summary } else { &layers.memory };
        let prompt = self.prompt(Question::Revision, &sections, source);
        Ok(self.ask(prompt, Job::Revision(layers)))
    }

    pub(super) fn finish_revision(&mut self, layers: &Layers, reply: Reply) -> Result<Outcome> {
        let mut edits = match reply.and_then(read_edits) {
            Err(NO_MODEL) => return Err(call::needs_model("proposeMemory")),
            Err(reason) => return Ok(Outcome::held(HELD, reason)),
            Ok(edits) => edits,
        };
        edits.retain(|edit| self.is_worth_proposing(edit, layers));
        if edits.is_empty() {
            return Ok(Outcome::held(HELD, "no-change"));
        }
        let mut content = String::new();
        for Edit { old, new } in &edits {
            content.extend(old.iter().map(|old| format!("- {old}\n")));
            content.extend(new.iter().map(|new| format!("+ {new}\n")));
        }
        let record = Record { edits, ..Record::new(Kind::Proposal, content.trim_end().into()) };
        Ok(Outcome::showing("proposal", self.state.ledger.add(record)))
    }

    fn is_worth_proposing(&self, edit: &Edit, layers: &Layers) -> bool {
        match (&edit.old, &edit.new) {
            (_, Some(new)) if new.contains(MASK) => false,
            (Some(old), new) => {
                Some(old) != new.as_ref()
                    && edit::place_of(old, &layers.memory, &self.secrets).is_some()
            }
            (None, new) => {
                let claim = Claim::new(new.as_deref().unwrap_or_default());
                let is_in = |layer| {
                    claim
                        .closest(layer)
                        .is_some_and(|line| line.likeness.relation == Relation::Same)
                };
                let refused =
                    |hint: &Record| hint.status == Status::Dismissed && claim.repeats(hint);
                !is_in(&layers.foundation)
                    && !is_in(&layers.memory)
                    && !self.state.ledger.said(Kind::Hint).any(refused)
            }
        }
    }
}

fn read_edits(reply: &str) -> std::result::Result<Vec<Edit>, Refusal> {
    let lines = reply::lines(reply)?;
    let mut fields = lines.iter().filter_map(|line| reply::labelled(line));
    let mut edits = Vec::new();
    while let Some((label, words)) = fields.next() {
        let old = || Some(words_of(words).to_owned());
        edits.push(match label {
            _ if reply::is_silence(words) => continue,
            "add" => Edit { old: None, new: Some(reply::short_line(words)?) },
            "remove" => Edit { old: old(), new: None },
            "replace" => match fields.next() {
                Some(("with", new)) => Edit { old: old(), new: Some(reply::short_line(new)?) },
                _ => return Err(UNREADABLE),
            },
            _ => return Err(UNREADABLE),
        });
    }
    match edits.len() {
        0 if lines.iter().all(|line| reply::labelled(line).is_some()) => Err(NONE),
        1..=MAX_EDITS => Ok(edits),
        _ => Err(UNREADABLE),
    }
}
