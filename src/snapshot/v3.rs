//! Format 3. It differs from format 2 in its project, which has one store of evidence.

use super::frozen::{Hex, frozen};
use super::v1::memory::{Conflict, Edit, Kind, Status};
use super::v2::memory::{Conversation, Pace};
use crate::project::{State, evidence, suggestion, suggestion_log};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Memory {
    pub project: Project,
    pub conversation: Conversation,
}

frozen! {
    struct Project for State {
        has_memory: bool,
        evidence: Evidence,
        suggestions: SuggestionLog,
        hint_pace: Pace,
        objection_pace: Pace,
    };
    struct Evidence for evidence::Evidence { passages: Vec<Passage>, sayings: Vec<Saying> };
    struct Passage for evidence::Passage { text: String, from_summary: bool, is_judged: bool };
    struct Saying for evidence::Saying {
        passage: usize,
        by_person: bool,
        source: Hex,
        conversation: Hex,
        message: Hex,
        context: Hex,
        #[serde(default, skip_serializing_if = "String::is_empty")] time: String,
    };

    struct SuggestionLog for suggestion_log::SuggestionLog {
        last_number: u32,
        entries: Vec<Suggestion>,
    };
    struct Suggestion for suggestion::Suggestion {
        id: String,
        kind: Kind,
        status: Status,
        origin: Origin,
        content: String,
        #[serde(skip_serializing_if = "Option::is_none")] rule: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")] evidence: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")] conflict: Option<Conflict>,
        #[serde(skip_serializing_if = "Option::is_none")] date: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] edits: Vec<Edit>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")] reopened: bool,
    };
    enum Origin for suggestion::Origin { Live, Learnt, Unjudged };
}
