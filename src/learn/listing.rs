//! Ranking what recurs, and putting the best of it among the project's pending suggestions.

use std::cmp::Reverse;

use serde::Serialize;

use super::candidate::{Candidate, sentence_about};
use super::decided::Decision;
use super::notes::{Finding, Notes, Saying, Sayings, distinct};
use super::repeats::Group;
use crate::memory::layers::Layers;
use crate::project::{Conflict, Layer, Suggestion, SuggestionLog};
use crate::text::matching::{Claim, is_quoted};
use crate::text::secrets::MASK;
use crate::text::{self, Relation, Terms};

const LEAST_CONVERSATIONS: usize = 2;
const MAX_QUOTES: usize = 10;
/// As many as a project keeps pending.
const MAX_LISTED: usize = 100;

/// What there is to show.
#[derive(Serialize)]
pub struct Listing<'a> {
    conversations: usize,
    /// Best first.
    suggestions: Vec<Listed<'a>>,
    /// How many were past the limit.
    more: usize,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: String,
    rule: String,
    kind: &'static str,
    judged: bool,
    conversations: usize,
    quotes: Vec<Quote<'a>>,
    /// The line of memory that it repeats or contradicts.
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<String>,
}

#[derive(Serialize)]
struct Quote<'a> {
    text: &'a str,
    file: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    time: &'a str,
    from: &'static str,
}

/// Lists the findings, and then those of `unjudged` that no finding speaks for.
pub fn list<'a>(
    notes: &'a Notes,
    unjudged: &[&Group],
    layers: &Layers,
    log: &mut SuggestionLog,
    limit: usize,
) -> Listing<'a> {
    let mut ranked = ranked(notes, unjudged, log);
    let more = ranked.len().saturating_sub(limit.min(MAX_LISTED));
    ranked.truncate(ranked.len() - more);
    let suggestions = ranked.into_iter().map(|it| offer(it, notes, layers, log)).collect();
    Listing { conversations: notes.count_conversations(), suggestions, more }
}

fn ranked<'a>(notes: &'a Notes, unjudged: &[&Group], log: &SuggestionLog) -> Vec<Candidate<'a>> {
    let cited = notes.cited();
    let is_loose = |group: &&&Group| {
        !group.sentence.contains(MASK)
            && !group.passages.iter().any(|passage| cited.get(*passage) == Some(&true))
    };
    let unjudged = unjudged.iter().filter(is_loose).map(|group| {
        let passages = distinct(group.passages.clone());
        (Finding { rule: group.sentence.clone(), passages, ..Finding::default() }, false)
    });

    let (sayings, decisions) = (Sayings::of(notes), Decision::all(notes, log));
    let mut ranked: Vec<Candidate> = Vec::new();
    for (finding, judged) in notes.findings.iter().map(|it| (it.clone(), true)).chain(unjudged) {
        let said = sayings.one_per_conversation(&finding.passages, 0);
        if said.len() < LEAST_CONVERSATIONS {
            continue;
        }
        let mut candidate = Candidate { finding, judged, sayings: said };
        let terms = Terms::of(&candidate.finding.rule);
        let about_it = decisions.iter().filter(|decision| decision.is_about(&candidate, &terms));
        if let Some(settled) = about_it.map(|decision| decision.sayings_settled(notes)).max() {
            candidate.sayings = sayings.one_per_conversation(&candidate.finding.passages, settled);
        }
        if candidate.sayings.len() >= LEAST_CONVERSATIONS {
            // Equals stay in the model's order.
            let rank = |it: &Candidate| Reverse((it.judged, it.sayings.len()));
            ranked.insert(ranked.partition_point(|it| rank(it) <= rank(&candidate)), candidate);
        }
    }
    ranked
}

fn offer<'a>(
    Candidate { finding, judged, sayings }: Candidate<'a>,
    notes: &'a Notes,
    layers: &Layers,
    log: &mut SuggestionLog,
) -> Listed<'a> {
    let quote = |saying: &&'a Saying| Quote {
        text: notes.text(saying.passage),
        file: notes.transcripts.get(saying.transcript).map_or("", |it| &it.name),
        time: &saying.time,
        from: if notes.is_by_person(saying.passage) { "person" } else { "summary" },
    };
    let quotes: Vec<_> = sayings.iter().take(MAX_QUOTES).map(quote).collect();
    let written = written_line(&finding, layers);
    let (kind, conflict) = match &written {
        None => ("new", None),
        Some((Relation::Same, _)) => ("repeated-despite-memory", None),
        Some((Relation::Opposite, line)) => ("conflict", Some(line.clone())),
    };

    let content = sentence_about(&finding.rule);
    let mut suggestion = Suggestion {
        rule: Some(finding.rule.clone()),
        evidence: quotes.first().map(|quote| text::one_line(quote.text)),
        conflict,
        content,
        ..Suggestion::default()
    };
    let pending = |old: &Suggestion| !old.is_decided() && old.content == suggestion.content;
    let id = match log.entries.iter().position(pending) {
        // It keeps its id, and becomes the last to make room for others.
        Some(place) => {
            let id = log.entries.remove(place).id;
            suggestion.id.clone_from(&id);
            log.entries.push(suggestion);
            id
        }
        None => log.add(suggestion).id,
    };
    let memory = written.map(|(_, written)| written.line);
    Listed { id, rule: finding.rule, kind, judged, conversations: sayings.len(), quotes, memory }
}

/// The line that says the same as a finding, or the opposite. Memory may have changed since the
/// model named one.
fn written_line(finding: &Finding, layers: &Layers) -> Option<(Relation, Conflict)> {
    let claim = Claim::new(&finding.rule);
    let layers = [(Layer::Memory, &layers.memory), (Layer::Foundation, &layers.foundation)];
    layers.into_iter().find_map(|(layer, text)| {
        let (relation, line) = if is_quoted(&finding.memory_line, text) {
            let relation = if finding.contradicts { Relation::Opposite } else { Relation::Same };
            (relation, finding.memory_line.clone())
        } else {
            claim.closest(text).map(|(likeness, line)| (likeness.relation, line))?
        };
        Some((relation, Conflict { layer, line }))
    })
}
