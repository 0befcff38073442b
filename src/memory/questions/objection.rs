//! Does what the person just said go against a layer?

use super::prompt::{Instructions, Prompt, earlier_and_dismissed};
use super::remark::{self, FALSE_QUOTE, Remark};
use super::sections::{DISMISSED, EARLIER, STATEMENT};
use crate::memory::layers::Layers;
use crate::memory::settings::Settings;
use crate::project::{Conflict, Kind, Layer, State, Suggestion};
use crate::text;
use crate::text::matching::{Claim, quoted_line};
use crate::text::reply::Reason;

const TASK: &str = "\
Does Latest Message go against one line of Foundation, Project Memory or Session Summary? Only a \
clear contradiction counts: not a question, a new subject, a change that the person says is \
deliberate, or anything under Earlier Hints or Dismissed Hints.

Usually it does not. Then, and when in doubt, reply exactly NONE. Otherwise reply with these \
lines only:
REMARK: one short, soft sentence, as a colleague would say it, that names the line and leaves the \
choice to the person; no talk of these instructions
CONFLICT: that line, copied exactly";

pub fn prompt(settings: &Settings, layers: &Layers, project: &State, statement: &str) -> Prompt {
    let objections = project.suggestions.already_made(Kind::Objection);
    let [earlier, dismissed] = earlier_and_dismissed(objections);
    let more = [(EARLIER, &*earlier), (DISMISSED, &dismissed), (STATEMENT, statement)];
    let language_of = (STATEMENT, statement);
    Instructions { task: TASK, language_of, has_labels: true }.prompt(settings, layers, &more)
}

/// The objection in `reply`, if it is about a real line that no earlier one was about.
pub fn check(reply: &str, layers: &Layers, project: &State) -> Result<Suggestion, Reason> {
    let Remark { sentence: content, conflict, quotes, .. } = remark::read(reply)?;
    let quote = conflict.or(quotes.into_iter().next());
    let claim = Claim::new(&content);
    // `max_by_key` takes the last of equals, so memory wins a tie.
    let layers = [
        (Layer::Summary, &layers.summary),
        (Layer::Foundation, &layers.foundation),
        (Layer::Memory, &layers.memory),
    ];
    let lines = layers.into_iter().filter_map(|(layer, text)| {
        let (shared, line) = match &quote {
            Some(quote) => (0, quoted_line(quote, text)?),
            None => claim.most_shared_with(text)?,
        };
        Some((shared, Conflict { layer, line }))
    });
    let reason = if quote.is_some() { FALSE_QUOTE } else { "no-line" };
    let (_, conflict) = lines.max_by_key(|(shared, _)| *shared).ok_or(reason)?;

    let letters = text::letters(&conflict.line);
    let is_same = |old: &&Suggestion| {
        old.conflict.as_ref().is_some_and(|old| text::letters(&old.line) == letters)
    };
    remark::refuse_repeat(project.suggestions.already_made(Kind::Objection).find(is_same))?;
    let conflict = Some(conflict);
    Ok(Suggestion { kind: Kind::Objection, content, conflict, ..Suggestion::default() })
}
