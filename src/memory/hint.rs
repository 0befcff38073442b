//! From a new summary to one hint, or to silence.

use super::Companion;
use super::call::{self, FAILED, Job, NO_MODEL, Reply};
use super::instructions::Question;
use super::known::{self, Claim, Closest, Echoes};
use super::language::{Relation, text};
use super::layers::{Layers, words_digest};
use super::ledger::{Conflict, Kind, Layer, Record, Status};
use super::outcome::Outcome;
use super::prompt;
use super::reply::{self, Refusal, Remark};
use super::summary;
use crate::error::Result;
use crate::fields::Field;

const HELD: &str = "hint-held";
/// From this overlap a rule restates a line, even if the model says that it reverses it.
const RESTATEMENT: u32 = 90;

impl Companion {
    /// Takes in a new summary and, unless there is a reason to keep quiet, asks about it.
    pub fn on_summary_refreshed(&mut self, summary: &Field, layers: &Field) -> Result<Outcome> {
        let summary = summary::read(summary)?;
        let mut layers = self.read_layers(layers, &summary)?;
        if summary.trim().is_empty() {
            return Ok(Outcome::held(HELD, "no-summary"));
        }
        layers.summary = self.secrets.mask(&summary);
        self.state.unsummarised = Default::default();
        self.take_summary(&layers);
        Ok(self.ask_unbidden(layers))
    }

    /// Goes on from a summary that [`refresh_summary`](Self::refresh_summary) had written.
    pub fn on_summary_written(&mut self, summary: &Field, layers: &Field) -> Result<Outcome> {
        // Messages that arrived while it was being written are not in it.
        let unsummarised = self.state.unsummarised;
        let outcome = self.on_summary_refreshed(summary, layers)?;
        self.state.unsummarised = unsummarised;
        Ok(outcome)
    }

    /// Asks about the last summary now, whatever the cooldown.
    pub fn refresh_hint(&mut self, layers: &Field) -> Result<Outcome> {
        if self.calls.is_asking(Question::Hint) {
            return Err(call::busy("refreshHint"));
        }
        let layers = self.read_layers(layers, "")?;
        Ok(if !self.settings.hints {
            Outcome::held(HELD, "off")
        } else if layers.summary.trim().is_empty() {
            Outcome::held(HELD, "no-summary")
        } else {
            self.ask_for_hint(layers)
        })
    }

    fn take_summary(&mut self, layers: &Layers) {
        let previous = std::mem::replace(&mut self.state.summary, layers.summary.clone());
        let changed = words_digest(&previous) != words_digest(&layers.summary);
        if changed {
            self.state.hints.note_change();
        }
        if self.settings.hints && (changed || !layers.excerpts.is_empty()) {
            let echoes = Echoes::of(&self.state.ledger);
            let is_ours = |sentence: &str| echoes.are_in(sentence);
            self.state.themes.observe(&previous, &layers.summary, &layers.excerpts, &is_ours);
        }
    }

    fn ask_unbidden(&mut self, layers: Layers) -> Outcome {
        let admitted = if !self.settings.hints {
            Err("off")
        } else if self.calls.is_asking(Question::Hint) {
            Err("busy")
        } else {
            self.state.hints.admit(layers.digest(), self.settings.cooldown)
        };
        match admitted {
            Ok(()) => self.ask_for_hint(layers),
            Err(reason) => Outcome::held(HELD, reason),
        }
    }

    fn ask_for_hint(&mut self, layers: Layers) -> Outcome {
        let said = |excerpt: &String| format!("- {}\n", text::one_line(excerpt));
        let excerpts: String = layers.excerpts.iter().map(said).collect();
        let themes = self.state.themes.report();
        let earlier = self.state.ledger.listed(Kind::Hint, false);
        let dismissed = self.state.ledger.listed(Kind::Hint, true);
        let mut sections = layers.sections();
        sections.extend([
            (prompt::EXCERPTS, excerpts.as_str()),
            (prompt::THEMES, &themes),
            (prompt::EARLIER, &earlier),
            (prompt::DISMISSED, &dismissed),
        ]);
        let prompt = self.prompt(Question::Hint, &sections, &layers.summary);
        self.ask(prompt, Job::Hint(layers))
    }

    pub(super) fn finish_hint(&mut self, layers: &Layers, reply: Reply) -> Outcome {
        let vetted = reply.and_then(reply::remark).and_then(|remark| self.vet(remark, layers));
        let pace = &mut self.state.hints;
        match vetted {
            Ok(record) => {
                pace.spoke(layers.digest());
                return Outcome::showing("hint", self.state.ledger.add(record));
            }
            Err(NO_MODEL) => {}
            Err(FAILED) => pace.failed(),
            Err(_) => {
                pace.stayed_silent(layers.digest());
                pace.thin_out();
            }
        }
        Outcome::held(HELD, vetted.err().unwrap_or_default())
    }

    /// Holds the model to its instructions, against the whole of each layer.
    fn vet(&self, remark: Remark, layers: &Layers) -> std::result::Result<Record, Refusal> {
        let Remark { sentence, rule, quote, conflict } = remark;
        if let Some(quote) = &quote {
            let source = [layers.summary.as_str(), &layers.excerpts.join("\n")].join("\n");
            if !known::is_quoted(quote, &text::letters(&source)) {
                return Err("false-quote");
            }
            if !Echoes::of(&self.state.ledger).leave(quote, &source) {
                return Err("own-hint");
            }
        }

        let claim = Claim::new(rule.as_deref().unwrap_or(&sentence));
        let named = conflict.and_then(|line| known::quoted_line(&line, &layers.memory));
        let mut reversed = None;
        for (layer, text, refusal) in [
            (Layer::Foundation, &layers.foundation, "in-foundation"),
            (Layer::Memory, &layers.memory, "in-memory"),
        ] {
            let Some(Closest { likeness, line }) = claim.closest(text) else { continue };
            // Letters cannot tell that tabs are the opposite of spaces, but the model can.
            let is_named = |named: &String| known::is_quoted(&line, &text::letters(named));
            let contested = named.as_ref().is_some_and(is_named) && likeness.overlap < RESTATEMENT;
            match likeness.relation {
                Relation::Opposite => reversed = Some(Conflict { layer, line }),
                Relation::Same if contested => {}
                Relation::Same => return Err(refusal),
            }
        }

        let letters = text::letters(&sentence);
        let mut repeated = self.state.ledger.said(Kind::Hint).filter(|record| {
            claim.repeats(record) || text::letters(known::own_words(record)) == letters
        });
        if let Some(record) = repeated.next() {
            return Err(if record.status == Status::Dismissed { "dismissed" } else { "repeat" });
        }

        let content = match (&named, &reversed) {
            (None, Some(Conflict { line, .. })) => known::with_disagreement(&sentence, line),
            _ => sentence,
        };
        let conflict = named.map(|line| Conflict { layer: Layer::Memory, line }).or(reversed);
        Ok(Record { rule, evidence: quote, conflict, ..Record::new(Kind::Hint, content) })
    }
}
