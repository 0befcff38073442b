//! How does an accepted hint read as one line of memory?

use super::prompt::{Instructions, Prompt};
use super::reply::{self, Reason, UNREADABLE};
use super::sections::ACCEPTED;
use crate::memory::layers::Layers;
use crate::memory::settings::Settings;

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
    let lines = reply::lines(reply)?;
    let mut labelled = lines.iter().filter_map(|line| reply::labelled(line));
    match (labelled.find(|(label, _)| *label == "rule"), lines.as_slice()) {
        (Some((_, words)), _) => reply::short_line(words),
        (None, [only]) => reply::short_line(only),
        _ => Err(UNREADABLE),
    }
}
