//! The memory half of format 2. A project's state can be stored apart from its conversations'.

use crate::memory::State;
use crate::memory::conversation::{self, usage};
use crate::project::{self, pace, quotes, suggestion_log, themes};
use crate::snapshot::frozen::{Hex, frozen};
use crate::snapshot::v1::memory::{Elapsed, Progress, Suggestion, Tally};
use crate::snapshot::v1::memory_digests::replace_digests;

frozen! {
    struct Memory for State {
        project: Project,
        conversation: Conversation,
    } else State { upgrade: Some(replace_digests), ..State::default() };

    struct Project for project::Project {
        has_memory: bool,
        themes: Themes,
        quotes: Quotes,
        suggestions: SuggestionLog,
        hint_pace: Pace,
        objection_pace: Pace,
    };
    struct Themes for themes::Themes { summaries_seen: u32, list: Vec<Theme> };
    struct Theme for themes::Theme {
        text: String,
        times_in_summaries: u32,
        times_said_by_person: u32,
        last_seen: u32,
        wordings: Vec<Hex>,
    };
    struct Quotes for quotes::Quotes { list: Vec<Quote> };
    struct Quote for quotes::Quote {
        message: Hex,
        context: Hex,
        conversation: Hex,
        text: String,
        is_judged: bool,
    };
    struct SuggestionLog for suggestion_log::SuggestionLog {
        last_number: u32,
        entries: Vec<Suggestion>,
    };
    struct Pace for pace::Pace {
        suggestions: u32,
        since_suggestion: Option<Elapsed>,
        silences: u32,
        failures: u32,
        chances_to_skip: u32,
    };

    struct Conversation for conversation::Conversation {
        summary: String,
        since_summary: Progress,
        last_answered: LastAnswered,
        usage: Usage,
    } else Default::default();
    struct LastAnswered for conversation::LastAnswered { hint: Option<Hex>, objection: Option<Hex> };
    struct Usage for usage::Usage { hint: Tally, summary: Tally, consistency: Tally, memory: Tally };
}
