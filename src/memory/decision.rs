//! The person's answer to a hint: accept it, dismiss it, or take the dismissal back.

use super::Companion;
use super::call::{self, FAILED, Job, NO_MODEL, Reply};
use super::edit::{self, Change, Edit};
use super::instructions::Question;
use super::known::{self, words_of};
use super::language::text;
use super::layers::MAX_LAYER_LENGTH;
use super::ledger::{Conflict, Kind, Layer, MAX_DECISIONS, Record, Status};
use super::outcome::{Event, Outcome};
use super::prompt;
use super::reply;
use crate::error::{Code, Result};
use crate::fields::Field;

const MAX_ID_LENGTH: usize = 256;
const MAX_RULE_LENGTH: usize = 2_000;
const MAX_RECORD_LENGTH: usize = 100_000;

impl Companion {
    /// Checks the arguments of an accept, and asks the model for the rule if none is at hand.
    pub fn word_rule(&mut self, id: &Field, options: &Field, layers: &Field) -> Result<Outcome> {
        let (record, rule) = self.read_acceptance(id, options)?;
        if rule.is_some() || record.rule.is_some() || record.kind == Kind::Proposal {
            return Ok(Outcome::default());
        }
        if record.kind == Kind::Objection {
            return Err(options.get("rule").must_be("given to accept an objection"));
        }
        if self.calls.is_wording(&record.id) {
            return Err(call::busy("accept"));
        }
        let layers = self.read_layers(layers, "")?;
        let hint = self.secrets.mask(known::own_words(&record));
        let mut sections = layers.sections();
        sections.push((prompt::HINT, &hint));
        let prompt = self.prompt(Question::Rule, &sections, &hint);
        Ok(self.ask(prompt, Job::Rule(record.id)))
    }

    pub(super) fn finish_rule(&mut self, id: &str, reply: Reply) -> Result<Outcome> {
        let cause = match reply.and_then(reply::rule) {
            Ok(rule) => {
                self.state.ledger.get(id)?.rule = Some(rule);
                return Ok(Outcome::default());
            }
            Err(NO_MODEL) => "there is no llm to word it",
            // The failure's event has to reach the host first; the accept that follows refuses.
            Err(FAILED) => return Ok(Outcome::default()),
            Err(_) => "the model did not reply with one line",
        };
        Err(Code::InvalidInput.error(format!("options.rule must be given: {cause}")))
    }

    /// The change that [`accept`](Self::accept) would make to `memory`.
    pub fn preview(&mut self, id: &Field, options: &Field, memory: &Field) -> Result<Change> {
        let (record, rule) = self.read_acceptance(id, options)?;
        if self.state.has_memory && !memory.value.exists() {
            return Err(options.get("memory").must_be("given: this tap no longer has the text"));
        }
        let memory = memory.text(MAX_LAYER_LENGTH)?.unwrap_or_default();
        let edits = match rule.or(record.rule) {
            Some(rule) => vec![Edit { old: None, new: Some(rule) }],
            None if record.kind == Kind::Proposal => record.edits,
            None => return Err(options.get("rule").must_be("given: the model call failed")),
        };
        self.learn_secrets(&memory);
        edit::apply(&memory, &edits, &self.secrets)
    }

    /// Records a yes, and gives the change for the host to make.
    pub fn accept(
        &mut self,
        id: &Field,
        options: &Field,
        memory: &Field,
    ) -> Result<(Change, Event)> {
        let change = self.preview(id, options, memory)?;
        let (record, rule) = self.read_acceptance(id, options)?;
        let rule = rule.map(|rule| self.masked(&rule));
        let record = self.state.ledger.decide(&record.id, Status::Accepted)?;
        record.rule = rule.or(record.rule.take());
        Ok((change, decided(record, "accepted")))
    }

    /// Records a no.
    pub fn dismiss(&mut self, id: &Field) -> Result<Outcome> {
        let record = self.state.ledger.decide(&id.words(MAX_ID_LENGTH)?, Status::Dismissed)?;
        Ok(decided(record, "dismissed").into())
    }

    /// Takes a no back. Any other record is left as it is.
    pub fn undismiss(&mut self, id: &Field) -> Result<Outcome> {
        let id = id.words(MAX_ID_LENGTH)?;
        if self.state.ledger.get(&id)?.status != Status::Dismissed {
            return Ok(Outcome::default());
        }
        self.state.hints.forget_answer();
        self.state.objections.forget_answer();
        Ok(decided(self.state.ledger.decide(&id, Status::Pending)?, "undismissed").into())
    }

    /// What was accepted or dismissed, oldest first.
    pub fn decisions(&self) -> Vec<Record> {
        self.records_where(&|record| record.status != Status::Pending)
    }

    /// The hints that wait for a decision, oldest first.
    pub fn pending_hints(&self) -> Vec<Record> {
        self.records_where(&|record| record.status == Status::Pending && record.kind == Kind::Hint)
    }

    fn records_where(&self, wanted: &dyn Fn(&&Record) -> bool) -> Vec<Record> {
        self.state.ledger.records().iter().filter(wanted).cloned().collect()
    }

    /// The record that `id` names, and the person's own wording if they gave one.
    fn read_acceptance(&mut self, id: &Field, options: &Field) -> Result<(Record, Option<String>)> {
        let record = self.state.ledger.get(&id.words(MAX_ID_LENGTH)?)?.clone();
        options.only(&["rule", "memory"])?;
        let field = options.get("rule");
        let Some(rule) = field.text(MAX_RULE_LENGTH)? else { return Ok((record, None)) };
        let rule = words_of(&rule);
        if rule.is_empty() || rule.contains(text::is_line_end) {
            return Err(field.must_be("one line that is not empty"));
        }
        if record.kind == Kind::Proposal {
            return Err(field.must_be("left out to accept a proposal"));
        }
        Ok((record, Some(rule.into())))
    }

    /// Takes in the `decisions` option.
    pub(super) fn adopt_decisions(&mut self, list: &Field) -> Result<()> {
        if list.value.exists() {
            let mut decisions = Vec::new();
            for (place, item) in list.value.items(list.list(MAX_DECISIONS, "records")?).enumerate()
            {
                let mut record = read_decision(&list.child(&place.to_string(), item))?;
                record.texts().into_iter().for_each(|text| *text = self.secrets.mask(text));
                decisions.push(record);
            }
            self.state.ledger.adopt(decisions);
        }
        Ok(())
    }
}

fn decided(record: &Record, decision: &'static str) -> Event {
    Event { id: Some(record.id.clone()), ..Event::new("decision", decision) }
}

/// Unknown fields are let through, so that a later release's file can still be read.
fn read_decision(item: &Field) -> Result<Record> {
    let kinds =
        [("hint", Kind::Hint), ("objection", Kind::Objection), ("proposal", Kind::Proposal)];
    let statuses = [("accepted", Status::Accepted), ("dismissed", Status::Dismissed)];
    let layers =
        [("foundation", Layer::Foundation), ("memory", Layer::Memory), ("summary", Layer::Summary)];
    let (status, conflict) = (item.get("status"), item.get("conflict"));
    let layer = conflict.get("layer").choice(&layers)?;
    let line = conflict.get("line").text(MAX_RECORD_LENGTH)?;
    let kind = item.get("kind").choice(&kinds)?.unwrap_or(Kind::Hint);
    Ok(Record {
        id: item.get("id").words(MAX_ID_LENGTH)?,
        status: status.choice(&statuses)?.ok_or_else(|| status.must_be("accepted or dismissed"))?,
        rule: item.get("rule").text(MAX_RULE_LENGTH)?.as_deref().map(text::one_line),
        evidence: item.get("evidence").text(MAX_RECORD_LENGTH)?,
        conflict: layer.zip(line).map(|(layer, line)| Conflict { layer, line }),
        ..Record::new(kind, item.get("content").words(MAX_RECORD_LENGTH)?)
    })
}
