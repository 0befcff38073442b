//! Decisions as hosts store them: in the `decisions` option, and in format 1 of a decisions file.
//!
//! Unknown fields are let through, so that a later release's file can still be read.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::edit::MAX_RULE_LENGTH;
use super::suggestion::{Conflict, Kind, Layer, MAX_ID_LENGTH, Status, Suggestion};
use super::suggestion_log::MAX_DECISIONS;
use crate::error::{Code, Result};
use crate::input::Words;
use crate::input::{Input, Text};
use crate::text;
use crate::value::Value;

const MAX_TEXT_LENGTH: usize = 100_000;

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Decision {
    id: Words<MAX_ID_LENGTH>,
    #[serde(default)]
    kind: Kind,
    status: Choice,
    content: Words<MAX_TEXT_LENGTH>,
    rule: Option<Text<MAX_RULE_LENGTH>>,
    evidence: Option<Text<MAX_TEXT_LENGTH>>,
    conflict: Option<StoredConflict>,
    date: Option<Text<MAX_ID_LENGTH>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    Accepted,
    Dismissed,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct StoredConflict {
    layer: Option<Layer>,
    line: Option<Text<MAX_TEXT_LENGTH>>,
}

impl From<Decision> for Suggestion {
    fn from(decision: Decision) -> Self {
        let conflict = |it: StoredConflict| Some(Conflict { layer: it.layer?, line: it.line?.0 });
        Self {
            id: decision.id.0,
            kind: decision.kind,
            status: match decision.status {
                Choice::Accepted => Status::Accepted,
                Choice::Dismissed => Status::Dismissed,
            },
            content: decision.content.0,
            rule: decision.rule.map(|Text(rule)| text::one_line(&rule)),
            evidence: decision.evidence.map(|Text(evidence)| evidence),
            conflict: decision.conflict.and_then(conflict),
            date: decision.date.map(|Text(date)| date),
            ..Self::default()
        }
    }
}

/// Reads the `decisions` field of the options or of a file.
pub fn read(holder: Value) -> Result<Vec<Suggestion>> {
    let decisions = Input::option("decisions", holder.get("decisions"));
    if !decisions.value.exists() {
        return Ok(Vec::new());
    }
    decisions.list(MAX_DECISIONS, "records")?;
    Ok(decisions.parse::<Vec<Decision>>()?.into_iter().map(Suggestion::from).collect())
}

/// The content of a project's decisions file.
pub struct DecisionsFile(pub(crate) Vec<Suggestion>);

impl DecisionsFile {
    /// Reads the file's parsed JSON.
    pub fn read(file: Value) -> Result<Self> {
        #[derive(Deserialize)]
        struct Format {
            version: u32,
            #[serde(rename = "decisions")]
            _decisions: Vec<IgnoredAny>,
        }
        match Input::stored("decisions", file).record() {
            Ok(Format { version: 1, .. }) => read(file).map(Self),
            _ => Err(Code::BadSnapshot.error("decisions must be a list in format 1")),
        }
    }
}
