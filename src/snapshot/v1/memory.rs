//! The memory half of format 1, which has the project and the conversation in one record.

use serde::Deserialize;

use crate::fingerprint::Fingerprint;
use crate::memory::conversation::{self, Conversation, LastAnswered, usage};
use crate::project::evidence::{Evidence, Saying};
use crate::project::recent::MAX_WORDINGS;
use crate::project::{State, edit, pace, suggestion, suggestion_log};
use crate::snapshot::frozen::{Frozen, frozen};

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Memory {
    summary: String,
    has_memory: bool,
    unsummarised: Progress,
    themes: Themes,
    ledger: SuggestionLog,
    hints: Pace,
    objections: Pace,
    usage: [Tally; 4],
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Pace {
    answered: Option<u32>,
    since: Option<Elapsed>,
    silences: u32,
    failures: u32,
    skips: u32,
}

impl From<Pace> for pace::Pace {
    fn from(Pace { since, silences, failures, skips, .. }: Pace) -> Self {
        Self { since_suggestion: since.thaw(), silences, failures, chances_to_skip: skips }
    }
}

impl From<Memory> for (Conversation, State) {
    fn from(stored: Memory) -> Self {
        let [hint, summary, consistency, memory] = stored.usage.map(Tally::thaw);
        let conversation = Conversation {
            summary: stored.summary,
            since_summary: stored.unsummarised.thaw(),
            last_answered: LastAnswered {
                hint: stored.hints.answered.thaw(),
                objection: stored.objections.answered.thaw(),
            },
            usage: usage::Usage { hint, summary, consistency, memory },
            ..Conversation::default()
        };
        let mut evidence = Evidence::default();
        for Theme { text, summaries, said, wordings } in stored.themes.themes {
            add_theme(&mut evidence, &text, (summaries, said), wordings.thaw());
        }
        let project = State {
            has_memory: stored.has_memory,
            evidence,
            suggestions: stored.ledger.thaw(),
            hint_pace: stored.hints.into(),
            objection_pace: stored.objections.into(),
        };
        (conversation, project)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Themes {
    themes: Vec<Theme>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Theme {
    text: String,
    summaries: u32,
    said: u32,
    wordings: Vec<u32>,
}

/// Formats 1 and 2 kept two counts for a theme, and its latest wordings. Each becomes a saying.
pub fn add_theme(
    evidence: &mut Evidence,
    text: &str,
    (summaries, said): (u32, u32),
    wordings: Vec<Fingerprint>,
) {
    let passage = evidence.push(text, true);
    let (summaries, said) = (summaries as usize, (said as usize).min(MAX_WORDINGS / 2));
    for nth in 0..summaries.saturating_add(said).max(wordings.len()).min(MAX_WORDINGS) {
        evidence.sayings.push(Saying {
            passage,
            by_person: nth < said || summaries == 0,
            message: wordings.get(nth).copied().unwrap_or_default(),
            context: Fingerprint((nth % summaries.max(1)) as u64),
            ..Saying::default()
        });
    }
}

frozen! {
    struct Progress for conversation::Progress { turns: u32, messages: u32 };
    struct Elapsed for pace::Elapsed { turns: u32, changes: u32 };

    #[serde(rename_all = "camelCase")]
    struct Tally for usage::Tally {
        calls: u32,
        failures: u32,
        input_tokens: u32,
        output_tokens: u32,
        prompt_chars: u32,
    };

    struct SuggestionLog for suggestion_log::SuggestionLog {
        #[serde(rename = "issued")] last_number: u32,
        #[serde(rename = "records")] entries: Vec<Suggestion>,
    };
    struct Suggestion for suggestion::Suggestion {
        id: String,
        kind: Kind,
        status: Status,
        content: String,
        #[serde(skip_serializing_if = "Option::is_none")] rule: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")] evidence: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")] conflict: Option<Conflict>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] edits: Vec<Edit>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")] reopened: bool,
    } else Default::default();
    struct Conflict for suggestion::Conflict { layer: Layer, line: String };
    struct Edit for edit::Edit { old: Option<String>, new: Option<String> };
    enum Kind for suggestion::Kind { Hint, Objection, Proposal };
    enum Status for suggestion::Status { Pending, Accepted, Dismissed };
    enum Layer for suggestion::Layer { Foundation, Memory, Summary };
}
