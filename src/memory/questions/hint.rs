//! Does a rule keep coming up that project memory lacks?

use super::prompt::{Instructions, Prompt, earlier_and_dismissed};
use super::remark::{self, FALSE_QUOTE, Remark};
use super::sections::{DISMISSED, EARLIER, EXCERPTS, QUOTES, SUMMARY, THEMES};
use crate::memory::layers::Layers;
use crate::memory::settings::Settings;
use crate::project::{Conflict, Kind, Layer, OwnWords, State, Suggestion, with_disagreement};
use crate::text::markdown::{self, Block};
use crate::text::matching::{Claim, is_quoted, quoted_line};
use crate::text::reply::Reason;
use crate::text::{self, Relation};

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

const ABOUT_QUOTES: &str = "\n
Said In Recent Conversations holds the person's own short messages. A small request that they make \
in several conversations, in any words, is such a theme if the agent should do it unasked. Asking \
for the next step of the work, or approving it, is not. For a theme found there, give two or three \
QUOTE lines, each copied exactly from a different conversation.";

/// Quotes take at most one part in this many of the budget.
const QUOTE_SHARE: usize = 3;
/// A rule that shares this percentage with a line restates it, even if the model sees a conflict.
const RESTATEMENT: u32 = 90;
/// How summaries speak of the person.
const PERSON_NAMES: [&str; 2] = ["user", "ユーザ"];
/// A longer line is a sentence, even if it ends with a colon.
const MAX_TITLE_LENGTH: usize = 60;

pub fn prompt(settings: &Settings, layers: &Layers, project: &State) -> Prompt {
    let item = |excerpt: &String| format!("- {}\n", text::one_line(excerpt));
    let excerpts: String = layers.excerpts.iter().map(item).collect();
    let themes = if layers.summary.is_empty() {
        String::new()
    } else {
        project.evidence.themes_report(layers)
    };
    let room = if settings.keeps_quotes { settings.prompt_budget / QUOTE_SHARE } else { 0 };
    let quotes = project.evidence.quotes_report(room);
    let task = [TASK, if quotes.is_empty() { "" } else { ABOUT_QUOTES }].concat();
    let [earlier, dismissed] = earlier_and_dismissed(project.suggestions.already_made(Kind::Hint));
    let language_of =
        if layers.summary.is_empty() { (QUOTES, &*quotes) } else { (SUMMARY, &*layers.summary) };
    let write = |layers: &Layers, said: &str| {
        let more = [
            (EXCERPTS, said),
            (QUOTES, &quotes),
            (THEMES, &themes),
            (EARLIER, &earlier),
            (DISMISSED, &dismissed),
        ];
        Instructions { task: &task, language_of, has_labels: true }.prompt(settings, layers, &more)
    };

    let whole = write(layers, &excerpts);
    if whole.user.cuts.is_empty() {
        return whole;
    }
    // In a section of their own, the person's words do not go with the middle of a long summary.
    let (said, summary) = split_by_speaker(&without_code(&layers.summary));
    let (foundation, memory) = (layers.foundation.clone(), without_code(&layers.memory));
    write(&Layers { foundation, memory, summary, excerpts: Vec::new() }, &(excerpts + &said))
}

/// The text without its blocks of code, which are long and seldom hold a rule.
fn without_code(layer: &str) -> String {
    let lines = markdown::read(text::lines(layer)).into_iter();
    let prose = lines.filter(|line| !matches!(line.block, Block::Fence | Block::Code));
    prose.map(|line| line.text).collect::<Vec<_>>().join("\n")
}

/// Splits a summary into the lines that report the person, and the rest. A line reports the person
/// if it names them, or stands under a title that does, such as "All user messages:".
fn split_by_speaker(summary: &str) -> (String, String) {
    let (mut said, mut rest) = (String::new(), String::new());
    let mut is_under_title = false;
    for line in summary.lines() {
        let folded = text::folded(line);
        let names_person = PERSON_NAMES.iter().any(|name| folded.contains(name));
        let is_label = folded.trim_end_matches(['*', ' ']).ends_with(':')
            && !line.starts_with([' ', '\t', '-'])
            && text::length(line) < MAX_TITLE_LENGTH;
        if is_label || line.starts_with('#') {
            is_under_title = names_person;
        }
        let part = if is_under_title || names_person { &mut said } else { &mut rest };
        part.push_str(line);
        part.push('\n');
    }
    (said, rest)
}

/// The hint in `reply`, if its quote is real and its rule is new to the whole of each layer.
pub fn check(reply: &str, layers: &Layers, project: &State) -> Result<Suggestion, Reason> {
    let Remark { sentence, rule, quotes, conflict } = remark::read(reply)?;
    check_quotes(&quotes, layers, project)?;

    let claim = Claim::new(rule.as_deref().unwrap_or(&sentence));
    let named = conflict.and_then(|line| quoted_line(&line, &layers.memory));
    let reversed = compare_with_layers(&claim, named.as_deref(), layers)?;

    let content = match (&named, &reversed) {
        (None, Some(Conflict { line, .. })) => with_disagreement(&sentence, line),
        _ => sentence,
    };
    let conflict = named.map(|line| Conflict { layer: Layer::Memory, line }).or(reversed);
    let evidence = quotes.into_iter().next();
    let hint = Suggestion { content, rule, evidence, conflict, ..Suggestion::default() };
    remark::refuse_repeat(project.suggestions.repeated_by(&hint))?;
    Ok(hint)
}

/// The first quote is the one that the person sees. It has to be in the summary or the excerpts,
/// or else among the project's quotes, and then all that is cited has to span two conversations.
fn check_quotes(cited: &[String], layers: &Layers, project: &State) -> Result<(), Reason> {
    let cited: Vec<&str> = cited.iter().map(String::as_str).collect();
    let Some(&first) = cited.first() else { return Ok(()) };
    let source = [layers.summary.as_str(), &layers.excerpts.join("\n")].join("\n");
    if is_quoted(first, &source) {
        let is_ours = OwnWords::of(&project.suggestions).are_only_source_of(first, &source);
        return if is_ours { Err("own-hint") } else { Ok(()) };
    }
    match (
        project.evidence.conversations_with(&[first]),
        project.evidence.conversations_with(&cited),
    ) {
        (0, _) => Err(FALSE_QUOTE),
        (_, 1) => Err("one-conversation"),
        _ => Ok(()),
    }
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
