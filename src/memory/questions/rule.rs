//! How does an accepted hint read as one line of memory?

use super::prompt::{Instructions, Prompt};
use super::sections::ACCEPTED;
use crate::memory::layers::Layers;
use crate::memory::settings::Settings;
use crate::text::reply::{self, Reason, UNREADABLE};

const TASK: &str = "\
The person wants Accepted Hint kept in Project Memory. Reply with the rule only, as one line in \
the style of the lines that are there. Add nothing that the hint does not say.";

pub fn prompt(settings: &Settings, layers: &Layers, hint: &str) -> Prompt {
    let instructions =
        Instructions { task: TASK, language_of: (ACCEPTED, hint), has_labels: false };
    instructions.prompt(settings, layers, &[(ACCEPTED, hint)])
}

/// The rule in `reply`.
pub fn check(reply: &str) -> Result<String, Reason> {
    let lines = reply::lines_unless_silent(reply)?;
    match (lines.iter().find(|line| line.label == "rule"), lines.as_slice()) {
        (Some(line), _) | (None, [line]) => reply::short_line(&line.words),
        _ => Err(UNREADABLE),
    }
}
