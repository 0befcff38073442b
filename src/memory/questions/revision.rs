//! How should project memory be revised?
//!
//! The model names single lines and never returns a file, so what it did not see (a secret, a part
//! cut for the budget) cannot be lost.

use super::prompt::{Instructions, Prompt, earlier_and_dismissed};
use super::sections::{DISMISSED, MEMORY, THEMES};
use crate::memory::layers::Layers;
use crate::memory::settings::Settings;
use crate::project::edit::{self, Edit};
use crate::project::{Kind, State, Status, Suggestion};
use crate::text::matching::Claim;
use crate::text::reply::{self, NONE, Reason, UNREADABLE};
use crate::text::secrets::{MASK, Secrets};
use crate::text::{Relation, words_of};

const TASK: &str = "\
The person asks how Project Memory should be revised. Propose the few edits that Session Summary \
clearly supports: add a lasting, project-specific rule, correct a line that is out of date, or \
remove one that is repeated or no longer true. Leave out passing fixes, general principles and \
Dismissed Hints. Never rewrite the file.

If nothing should change, reply exactly NONE. Otherwise reply with at most 8 edits in these forms \
only, copying existing lines exactly:
ADD: a new line
REMOVE: an existing line
REPLACE: an existing line
WITH: its new wording";

/// Twice as many edits as the instructions allow. A reply with more is rewriting the file.
const MAX_EDITS: usize = 16;

pub fn prompt(settings: &Settings, layers: &Layers, project: &State) -> Prompt {
    let themes = project.evidence.themes_report(layers);
    let [_, dismissed] = earlier_and_dismissed(project.suggestions.already_made(Kind::Hint));
    let sample = if layers.memory.trim().is_empty() { &layers.summary } else { &layers.memory };
    let instructions = Instructions { task: TASK, language_of: (MEMORY, sample), has_labels: true };
    instructions.prompt(settings, layers, &[(THEMES, &themes), (DISMISSED, &dismissed)])
}

/// A proposal of those edits in `reply` that would change something.
pub fn check(
    reply: &str,
    layers: &Layers,
    project: &State,
    secrets: &Secrets,
) -> Result<Suggestion, Reason> {
    let mut edits = read_edits(reply)?;
    edits.retain(|Edit { old, new }| match (old, new) {
        (_, Some(new)) if new.contains(MASK) => false,
        (Some(line), _) => old != new && edit::place_of(line, &layers.memory, secrets).is_some(),
        (None, new) => new.as_ref().is_some_and(|rule| is_new(rule, layers, project)),
    });
    if edits.is_empty() {
        return Err("no-change");
    }
    let mut lines = Vec::new();
    for Edit { old, new } in &edits {
        lines.extend(old.iter().map(|old| format!("- {old}")));
        lines.extend(new.iter().map(|new| format!("+ {new}")));
    }
    let content = lines.join("\n").trim_end().into();
    Ok(Suggestion { kind: Kind::Proposal, content, edits, ..Suggestion::default() })
}

fn is_new(rule: &str, layers: &Layers, project: &State) -> bool {
    let claim = Claim::new(rule);
    let is_in = |layer| claim.closest(layer).is_some_and(|(it, _)| it.relation == Relation::Same);
    let declines_it = |hint: &Suggestion| hint.status == Status::Dismissed && hint.says(&claim);
    !is_in(&layers.foundation)
        && !is_in(&layers.memory)
        && !project.suggestions.already_made(Kind::Hint).any(declines_it)
}

fn read_edits(reply: &str) -> Result<Vec<Edit>, Reason> {
    let lines = reply::lines_unless_silent(reply)?;
    let mut fields =
        lines.iter().map(|it| (it.label, it.words.as_str())).filter(|it| !it.0.is_empty());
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
        0 if lines.iter().all(|line| !line.label.is_empty()) => Err(NONE),
        1..=MAX_EDITS => Ok(edits),
        _ => Err(UNREADABLE),
    }
}
