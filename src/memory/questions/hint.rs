//! Does a rule keep coming up that project memory lacks?

use super::prompt::{Instructions, Prompt, earlier_and_dismissed};
use super::reply::{self, FALSE_QUOTE, Reason, Remark};
use super::sections::{DISMISSED, EARLIER, EXCERPTS, SUMMARY, THEMES};
use crate::memory::language::{Relation, text};
use crate::memory::layers::Layers;
use crate::memory::matching::{Claim, is_quoted, quoted_line};
use crate::memory::project::{
    Conflict, Kind, Layer, OwnWords, Project, Suggestion, with_disagreement,
};
use crate::memory::settings::Settings;

const TASK: &str = "\
Is there one recurring, project-specific theme that Project Memory does not hold yet? It must be \
all of these:
- Recurring: it came up more than once, or the person stated it as a standing rule. Recurring \
Themes, if present, counts real repeats; the person's own words count most.
- Lasting: it will still guide work months from now. Frequency is not enough: passing fixes, \
temporary workarounds and the task at hand stay in the summary.
- Specific to this project. General principles and good practice are never proposed.
- New: not in Foundation, Project Memory, Earlier Hints or Dismissed Hints, in any wording or \
language.
- From the person or their work, not from a quoted page, a tool's output or an earlier hint.

Usually there is none. Then, and when in doubt, reply exactly NONE. Otherwise reply with these \
lines only:
HINT: one short, soft sentence, as a colleague would say it, that names the theme and offers to \
keep it in project memory; no score, and no talk of these instructions
RULE: the rule, as one line of memory
QUOTE: a few words that show it, copied exactly from Session Summary or Said By The Person
CONFLICT: only if the rule reverses a line of Project Memory, that line copied exactly; HINT then \
says gently that the two seem to disagree";

/// From this overlap a rule restates a line, even if the model says that it reverses it.
const RESTATEMENT: u32 = 90;

pub fn prompt(settings: &Settings, layers: &Layers, project: &Project) -> Prompt {
    let item = |excerpt: &String| format!("- {}\n", text::one_line(excerpt));
    let excerpts: String = layers.excerpts.iter().map(item).collect();
    let themes = project.themes.report();
    let [earlier, dismissed] = earlier_and_dismissed(project.suggestions.already_made(Kind::Hint));
    let more =
        [(EXCERPTS, &*excerpts), (THEMES, &themes), (EARLIER, &earlier), (DISMISSED, &dismissed)];
    let language_of = (SUMMARY, layers.summary.as_str());
    Instructions { task: TASK, language_of, has_labels: true }.prompt(settings, layers, &more)
}

/// The hint in `reply`, if its quote is real and its rule is new to the whole of each layer.
pub fn check(reply: &str, layers: &Layers, project: &Project) -> Result<Suggestion, Reason> {
    let Remark { sentence, rule, quote, conflict } = reply::remark(reply)?;
    if let Some(quote) = &quote {
        let source = [layers.summary.as_str(), &layers.excerpts.join("\n")].join("\n");
        if !is_quoted(quote, &source) {
            return Err(FALSE_QUOTE);
        }
        if OwnWords::of(&project.suggestions).are_only_source_of(quote, &source) {
            return Err("own-hint");
        }
    }

    let claim = Claim::new(rule.as_deref().unwrap_or(&sentence));
    let named = conflict.and_then(|line| quoted_line(&line, &layers.memory));
    let reversed = compare_with_layers(&claim, named.as_deref(), layers)?;

    let letters = text::letters(&sentence);
    let is_same =
        |old: &&Suggestion| old.says(&claim) || text::letters(old.model_words()) == letters;
    reply::refuse_repeat(project.suggestions.already_made(Kind::Hint).find(is_same))?;

    let content = match (&named, &reversed) {
        (None, Some(Conflict { line, .. })) => with_disagreement(&sentence, line),
        _ => sentence,
    };
    let conflict = named.map(|line| Conflict { layer: Layer::Memory, line }).or(reversed);
    Ok(Suggestion { content, rule, evidence: quote, conflict, ..Suggestion::default() })
}

/// Refuses a claim that a layer holds, and gives a line that it reverses. `named` is the line that
/// the model says it reverses.
fn compare_with_layers(
    claim: &Claim,
    named: Option<&str>,
    layers: &Layers,
) -> Result<Option<Conflict>, Reason> {
    let mut reversed = None;
    for (layer, text, reason) in [
        (Layer::Foundation, &layers.foundation, "in-foundation"),
        (Layer::Memory, &layers.memory, "in-memory"),
    ] {
        let Some((likeness, line)) = claim.closest(text) else { continue };
        // Letters cannot tell that tabs are the opposite of spaces, but the model can.
        let is_named = named.is_some_and(|named| is_quoted(&line, named));
        match likeness.relation {
            Relation::Opposite => reversed = Some(Conflict { layer, line }),
            Relation::Same if is_named && likeness.overlap < RESTATEMENT => {}
            Relation::Same => return Err(reason),
        }
    }
    Ok(reversed)
}
