//! Where each rule stands against memory and the person's decisions, and what to show of it.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::known::{Known, LEAST_CONVERSATIONS};
use super::notes::{Finding, Notes, Sayings, Transcript};
use crate::fingerprint::Fingerprint;
use crate::memory::layers::Layers;
use crate::project::evidence::{Saying, distinct};
use crate::project::suggestion::sentence_about;
use crate::project::{Conflict, Kind, Layer, Origin, Status, Suggestion, SuggestionLog};
use crate::text::matching::{Claim, Written, is_quoted};
use crate::text::{self, Relation};

const MAX_QUOTES: usize = 10;
/// These two limits bound the index that a hook reads at each message.
const MAX_KNOWN: usize = 300;
const MAX_WORDINGS_READ: usize = 100;

/// When lines entered memory, as ISO 8601 in UTC, as far as the host knows.
pub type Dates = HashMap<String, String>;

/// One rule for the person to see.
#[derive(Serialize)]
pub struct Listed {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    rule: String,
    kind: &'static str,
    judged: bool,
    conversations: usize,
    quotes: Vec<Quote>,
    /// The line of memory that it repeats or contradicts.
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<String>,
    /// When the line that it repeats entered memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<String>,
    folders: Vec<String>,
    personal: bool,
}

#[derive(Serialize)]
struct Quote {
    text: String,
    file: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    time: String,
    from: &'static str,
}

/// A rule that is saved, waits or was declined.
#[derive(Serialize)]
pub struct Standing {
    status: &'static str,
    #[serde(flatten)]
    listed: Listed,
}

/// A rule, set against memory and the decisions.
pub struct Weighed<'a> {
    finding: Finding,
    is_judged: bool,
    /// The person's dismissal of the rule, or else their latest acceptance.
    decision: Option<&'a Suggestion>,
    written: Option<(Relation, Conflict)>,
    since: Option<String>,
    /// One for each conversation, the best to quote first. Of a saved rule, only the later ones.
    sayings: Vec<&'a Saying>,
}

/// Compares the rules that were found with memory, the foundation and the person's decisions.
pub struct Scales<'a> {
    notes: &'a Notes,
    log: &'a SuggestionLog,
    dates: &'a Dates,
    sayings: Sayings<'a>,
    layers: [(Layer, &'a str, Written); 2],
    transcripts: HashMap<Fingerprint, &'a Transcript>,
}

impl<'a> Scales<'a> {
    pub fn new(
        notes: &'a Notes,
        layers: &'a Layers,
        log: &'a SuggestionLog,
        dates: &'a Dates,
    ) -> Self {
        let layers = [(Layer::Memory, &layers.memory), (Layer::Foundation, &layers.foundation)];
        Self {
            layers: layers.map(|(layer, text)| (layer, text.as_str(), Written::of(text))),
            transcripts: notes
                .transcripts
                .iter()
                .map(|it| (Fingerprint::of(&it.name), it))
                .collect(),
            sayings: Sayings::of(&notes.evidence),
            notes,
            log,
            dates,
        }
    }

    /// The findings that are worth suggesting, the best first. Those in `unjudged` come last.
    pub fn ranked(&self, unjudged: Vec<Finding>) -> Vec<Weighed<'a>> {
        let judged = self.notes.findings.iter().map(|it| (it.clone(), true));
        let all = judged.chain(unjudged.into_iter().map(|it| (it, false)));
        let mut ranked: Vec<_> =
            all.filter(|it| self.recurs(&it.0)).map(|it| self.weigh(it.0, it.1)).collect();
        ranked.retain(|it| !it.is(Status::Dismissed) && it.sayings.len() >= LEAST_CONVERSATIONS);
        // Equals stay in the model's order.
        ranked.sort_by_key(|it| Reverse((it.is_judged, it.sayings.len())));
        ranked
    }

    /// The undecided findings, also those said only once, and the live hints that wait.
    pub fn known(&self) -> Vec<Known> {
        let found = self.notes.findings.iter().map(|it| self.weigh(it.clone(), true));
        let mut found: Vec<_> = found.filter(|it| it.decision.is_none()).collect();
        found.sort_by_key(|it| Reverse((it.held_line().is_none(), it.sayings.len())));
        let learnt = found.iter().take(MAX_KNOWN).map(|it| {
            let passages = it.finding.passages.iter().rev().take(MAX_WORDINGS_READ);
            let latest = it.sayings.iter().take(MAX_QUOTES);
            let transcripts = latest.filter_map(|it| self.transcripts.get(&it.source));
            Known {
                conversations: it.sayings.len(),
                is_held: it.held_line().is_some(),
                transcripts: transcripts.map(|it| it.name.clone()).collect(),
                ..Known::new(&it.finding, passages.map(|it| self.notes.evidence.text(*it)))
            }
        });
        let live = self.log.pending_hints().filter(|it| it.origin == Origin::Live).map(|hint| {
            let it = self.weigh(Finding { rule: hint.words().into(), ..Finding::default() }, true);
            Known {
                id: Some(hint.id.clone()),
                is_held: it.held_line().is_some(),
                ..Known::new(&it.finding, hint.evidence.as_deref().into_iter())
            }
        });
        learnt.chain(live).collect()
    }

    /// A known rule as a suggestion, unless it has been decided on or written down since.
    pub fn still_open(&self, known: &Known) -> Option<Suggestion> {
        let it = self.weigh(known.finding(), true);
        if it.decision.is_some() || it.held_line().is_some() {
            return None;
        }
        let Some(id) = &known.id else { return Some(self.suggestion(&it)) };
        self.log.pending_hints().find(|it| it.id == *id).cloned()
    }

    /// Each decision, each hint that waits, and each line of memory that a recurring rule repeats.
    pub fn standings(&self) -> Vec<Standing> {
        let found: Vec<_> =
            self.notes.findings.iter().map(|it| self.weigh(it.clone(), true)).collect();
        let mut all: Vec<Standing> = Vec::new();
        let mut add = |status, listed: Listed| {
            let is_same_line =
                |it: &Standing| it.status == status && it.listed.memory == listed.memory;
            if status != "saved" || listed.memory.is_none() || !all.iter().any(is_same_line) {
                all.push(Standing { status, listed });
            }
        };
        let hints = self.log.entries.iter().rev().filter(|it| it.kind == Kind::Hint);
        let (decided, pending): (Vec<_>, Vec<_>) = hints.partition(|it| it.is_decided());
        for hint in decided.into_iter().chain(pending.into_iter().filter(|it| it.is_judged())) {
            let is_its = |it: &&Weighed| {
                it.decision.is_some_and(|it| it.id == hint.id)
                    || sentence_about(&it.finding.rule) == hint.content
            };
            let bare = self.weigh(
                Finding { rule: hint.words().into(), ..Finding::default() },
                hint.is_judged(),
            );
            let weighed = found.iter().find(is_its).unwrap_or(&bare);
            let listed =
                Listed { id: hint.id.clone(), rule: hint.words().into(), ..self.listed(weighed) };
            match hint.status {
                Status::Accepted => add("saved", listed),
                Status::Dismissed => add("declined", listed),
                Status::Pending
                    if weighed.held_line().is_some() || weighed.is(Status::Dismissed) => {}
                Status::Pending => add("waiting", listed),
            }
        }
        for it in found.iter().filter(|it| it.held_line().is_some() && self.recurs(&it.finding)) {
            add("saved", self.listed(it));
        }
        all.sort_by_key(|it| {
            Reverse(if it.status == "waiting" { it.listed.conversations } else { 0 })
        });
        all
    }

    /// The lines of memory whose dates matter.
    pub fn lines_to_date(&self, unjudged: Vec<Finding>) -> Vec<String> {
        let all = self.notes.findings.iter().cloned().chain(unjudged).filter(|it| self.recurs(it));
        distinct(all.filter_map(|it| self.weigh(it, true).held_line().map(Into::into)).collect())
    }

    pub fn listed(&self, it: &Weighed) -> Listed {
        let transcript = |saying: &&Saying| self.transcripts.get(&saying.source);
        let quote = |saying: &&Saying| Quote {
            text: self.notes.evidence.text(saying.passage).into(),
            file: transcript(saying).map(|it| it.name.clone()).unwrap_or_default(),
            time: saying.time.clone(),
            from: if saying.by_person { "person" } else { "summary" },
        };
        let folders = it.sayings.iter().filter_map(transcript).map(|it| it.folder.clone());
        Listed {
            id: String::new(),
            rule: it.finding.rule.clone(),
            kind: match it.written {
                None => "new",
                Some((Relation::Same, _)) => "repeated-despite-memory",
                Some((Relation::Opposite, _)) => "conflict",
            },
            judged: it.is_judged,
            conversations: it.sayings.len(),
            quotes: it.sayings.iter().take(MAX_QUOTES).map(quote).collect(),
            memory: it.written.as_ref().map(|(_, written)| written.line.clone()),
            since: it.since.clone(),
            folders: distinct(folders.collect()),
            personal: it.finding.is_personal,
        }
    }

    /// The rule as a pending suggestion that has no id yet.
    pub fn suggestion(&self, it: &Weighed) -> Suggestion {
        let conflict = it.written.clone().filter(|(relation, _)| *relation == Relation::Opposite);
        Suggestion {
            content: sentence_about(&it.finding.rule),
            rule: Some(it.finding.rule.clone()),
            evidence: it
                .sayings
                .first()
                .map(|it| text::one_line(self.notes.evidence.text(it.passage))),
            conflict: conflict.map(|(_, line)| line),
            origin: if it.is_judged { Origin::Learnt } else { Origin::Unjudged },
            ..Suggestion::default()
        }
    }

    fn recurs(&self, finding: &Finding) -> bool {
        self.sayings.best(&finding.passages, |_, _| true).len() >= LEAST_CONVERSATIONS
    }

    fn weigh(&self, finding: Finding, is_judged: bool) -> Weighed<'a> {
        let (claim, sentence) = (Claim::new(&finding.rule), sentence_about(&finding.rule));
        let decided = self.log.already_made(Kind::Hint).filter(|it| it.is_decided());
        let about_it: Vec<_> =
            decided.filter(|it| it.content == sentence || it.says(&claim)).collect();
        let decision =
            about_it.into_iter().rev().max_by_key(|it| (it.status == Status::Dismissed, &it.date));
        let saved = decision.filter(|it| it.status == Status::Accepted);
        let written = self.written_line(&finding, saved);
        let mut weighed =
            Weighed { finding, is_judged, decision, written, since: None, sayings: Vec::new() };

        // Our own record comes first, as git knows only when the line was committed.
        let by_host = weighed.held_line().and_then(|line| self.dates.get(line));
        weighed.since = saved.and_then(|it| it.date.as_ref()).or(by_host).cloned();
        let mark = saved.map(|saved| self.notes.saved.iter().find(|(id, _)| *id == saved.id));
        let first_later = mark.map(|mark| mark.map_or(usize::MAX, |(_, known)| *known));
        weighed.sayings = self.sayings.best(&weighed.finding.passages, |place, time| {
            match (&weighed.since, first_later) {
                (Some(since), _) if !time.is_empty() => time > since.as_str(),
                (_, Some(first_later)) => place >= first_later,
                (since, None) => since.is_none(),
            }
        });
        weighed
    }

    /// The line that says the same as a finding, or the opposite. Memory may have changed since the
    /// model named one, and the person may have `saved` the rule in other words.
    fn written_line(
        &self,
        finding: &Finding,
        saved: Option<&Suggestion>,
    ) -> Option<(Relation, Conflict)> {
        let wordings = saved.map(Suggestion::words).into_iter().chain([finding.rule.as_str()]);
        let claims: Vec<_> = wordings.map(Claim::new).collect();
        self.layers.iter().find_map(|(layer, text, written)| {
            let by_words = claims.iter().find_map(|claim| claim.closest_in(written));
            let relation = if finding.contradicts { Relation::Opposite } else { Relation::Same };
            let is_named = !finding.memory_line.is_empty() && is_quoted(&finding.memory_line, text);
            let (relation, line) = match by_words.map(|(it, line)| (it.relation, line)) {
                Some((Relation::Same, line)) if saved.is_some() => (Relation::Same, line),
                _ if is_named => (relation, finding.memory_line.clone()),
                by_words => by_words?,
            };
            Some((relation, Conflict { layer: *layer, line }))
        })
    }
}

impl Weighed<'_> {
    /// The line of memory that says the same.
    pub fn held_line(&self) -> Option<&str> {
        let same = self.written.as_ref().filter(|(relation, _)| *relation == Relation::Same);
        same.map(|(_, written)| written.line.as_str())
    }

    fn is(&self, status: Status) -> bool {
        self.decision.is_some_and(|decision| decision.status == status)
    }
}
