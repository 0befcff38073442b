//! The memory half of format 1, which has the project and the conversation in one record.

use serde::Deserialize;

use super::memory_digests::replace_digests;
use crate::memory::State;
use crate::memory::conversation::{Conversation, LastAnswered, progress, usage};
use crate::project::edit;
use crate::project::{Project, pace, suggestion, suggestion_log, themes};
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
        Self {
            since_suggestion: since.thaw(),
            silences,
            failures,
            chances_to_skip: skips,
            suggestions: 0,
        }
    }
}

impl From<Memory> for State {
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
        let project = Project {
            has_memory: stored.has_memory,
            themes: stored.themes.thaw(),
            suggestions: stored.ledger.thaw(),
            hint_pace: stored.hints.into(),
            objection_pace: stored.objections.into(),
            ..Project::default()
        };
        Self { project, conversation, upgrade: Some(replace_digests) }
    }
}

frozen! {
    struct Progress for progress::Progress { turns: u32, messages: u32 };
    struct Elapsed for pace::Elapsed { turns: u32, changes: u32 };

    #[serde(rename_all = "camelCase")]
    struct Tally for usage::Tally {
        calls: u32,
        failures: u32,
        input_tokens: u32,
        output_tokens: u32,
        prompt_chars: u32,
    };

    struct Themes for themes::Themes {
        #[serde(rename = "round")] summaries_seen: u32,
        #[serde(rename = "themes")] list: Vec<Theme>,
    };
    struct Theme for themes::Theme {
        text: String,
        #[serde(rename = "summaries")] times_in_summaries: u32,
        #[serde(rename = "said")] times_said_by_person: u32,
        #[serde(rename = "seen")] last_seen: u32,
        wordings: Vec<u32>,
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
    };
    struct Conflict for suggestion::Conflict { layer: Layer, line: String };
    struct Edit for edit::Edit { old: Option<String>, new: Option<String> };
    enum Kind for suggestion::Kind { Hint, Objection, Proposal };
    enum Status for suggestion::Status { Pending, Accepted, Dismissed };
    enum Layer for suggestion::Layer { Foundation, Memory, Summary };
}
