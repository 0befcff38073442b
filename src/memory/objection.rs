//! One soft objection when what the person just said goes against a layer.

use super::Companion;
use super::call::{FAILED, Job, NO_MODEL, Reply};
use super::instructions::Question;
use super::known::{self, Claim};
use super::language::text;
use super::layers::{Layers, MAX_LAYER_LENGTH, words_digest};
use super::ledger::{Conflict, Kind, Layer, Record, Status};
use super::outcome::Outcome;
use super::prompt;
use super::reply::{self, Refusal, Remark};
use crate::digest::{self, Digest};
use crate::error::Result;
use crate::fields::Field;

const HELD: &str = "objection-held";

impl Companion {
    /// Asks whether `statement` contradicts a layer, unless there is a reason to keep quiet.
    pub fn check_consistency(&mut self, statement: &Field, layers: &Field) -> Result<Outcome> {
        let statement =
            statement.text(MAX_LAYER_LENGTH)?.ok_or_else(|| statement.must_be("a string"))?;
        let layers = self.read_layers(layers, &statement)?;
        let statement = self.secrets.mask(&statement);
        let mut sections = layers.sections();
        let input = digest::mix(layers.digest(), words_digest(&statement));
        let is_blank = |text: &str| text.trim().is_empty();
        let admitted = if is_blank(&statement) || sections.iter().all(|(_, body)| is_blank(body)) {
            Err("nothing-to-compare")
        } else if self.calls.is_asking(Question::Objection) {
            Err("busy")
        } else {
            self.state.objections.note_change();
            self.state.objections.admit(input, self.settings.cooldown)
        };
        if let Err(reason) = admitted {
            return Ok(Outcome::held(HELD, reason));
        }
        let earlier = self.state.ledger.listed(Kind::Objection, false);
        let dismissed = self.state.ledger.listed(Kind::Objection, true);
        sections.extend([
            (prompt::EARLIER, earlier.as_str()),
            (prompt::DISMISSED, &dismissed),
            (prompt::STATEMENT, &statement),
        ]);
        let prompt = self.prompt(Question::Objection, &sections, &statement);
        Ok(self.ask(prompt, Job::Objection(layers, input)))
    }

    pub(super) fn finish_objection(
        &mut self,
        layers: &Layers,
        input: Digest,
        reply: Reply,
    ) -> Outcome {
        let vetted =
            reply.and_then(reply::remark).and_then(|remark| self.vet_objection(remark, layers));
        let pace = &mut self.state.objections;
        match vetted {
            Ok(record) => {
                pace.spoke(input);
                return Outcome::showing("objection", self.state.ledger.add(record));
            }
            Err(NO_MODEL) => {}
            Err(FAILED) => pace.failed(),
            // Nearly everything that a person says is consistent, so silence thins nothing out.
            Err(_) => pace.stayed_silent(input),
        }
        Outcome::held(HELD, vetted.err().unwrap_or_default())
    }

    fn vet_objection(
        &self,
        remark: Remark,
        layers: &Layers,
    ) -> std::result::Result<Record, Refusal> {
        let Remark { sentence, conflict, quote, .. } = remark;
        let quote = conflict.or(quote);
        let claim = Claim::new(&sentence);
        // The last of equals wins.
        let layers = [
            (Layer::Summary, &layers.summary),
            (Layer::Foundation, &layers.foundation),
            (Layer::Memory, &layers.memory),
        ];
        let lines = layers.into_iter().filter_map(|(layer, text)| {
            let (shared, line) = match &quote {
                Some(quote) => (0, known::quoted_line(quote, text)?),
                None => claim.nearest(text)?,
            };
            Some((shared, Conflict { layer, line }))
        });
        let refusal = if quote.is_some() { "false-quote" } else { "no-line" };
        let (_, conflict) = lines.max_by_key(|(shared, _)| *shared).ok_or(refusal)?;
        let letters = text::letters(&conflict.line);
        let repeats = |record: &&Record| {
            record.conflict.as_ref().is_some_and(|old| text::letters(&old.line) == letters)
        };
        match self.state.ledger.said(Kind::Objection).find(repeats) {
            Some(record) if record.status == Status::Dismissed => Err("dismissed"),
            Some(_) => Err("repeat"),
            None => {
                Ok(Record { conflict: Some(conflict), ..Record::new(Kind::Objection, sentence) })
            }
        }
    }
}
