//! The memory half of format 2. A project's state can be stored apart from its conversations'.

use serde::Deserialize;

use crate::memory::conversation::{self, usage};
use crate::project::evidence::{Evidence, Saying};
use crate::project::suggestion::sentence_about;
use crate::project::{Origin, State, pace, suggestion_log};
use crate::snapshot::frozen::{Frozen, Hex, frozen};
use crate::snapshot::v1::memory::{Elapsed, Progress, Suggestion, Tally, add_theme};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Memory {
    pub project: Project,
    pub conversation: Conversation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Project {
    has_memory: bool,
    themes: List<Theme>,
    quotes: List<Quote>,
    suggestions: SuggestionLog,
    hint_pace: Pace,
    objection_pace: Pace,
}

#[derive(Deserialize)]
struct List<Item> {
    list: Vec<Item>,
}

#[derive(Deserialize)]
struct Theme {
    text: String,
    times_in_summaries: u32,
    times_said_by_person: u32,
    wordings: Vec<Hex>,
}

#[derive(Deserialize)]
struct Quote {
    message: Hex,
    context: Hex,
    conversation: Hex,
    text: String,
    is_judged: bool,
}

impl From<Project> for State {
    fn from(stored: Project) -> Self {
        let mut evidence = Evidence::default();
        for it in stored.themes.list {
            let counts = (it.times_in_summaries, it.times_said_by_person);
            add_theme(&mut evidence, &it.text, counts, it.wordings.thaw());
        }
        for it in stored.quotes.list {
            let passage = evidence.push(&it.text, false);
            evidence.set_judged(passage, it.is_judged);
            let [message, context, conversation] =
                [it.message, it.context, it.conversation].map(Hex::thaw);
            let saying = Saying { passage, message, context, conversation, ..Saying::default() };
            evidence.sayings.push(Saying { by_person: true, ..saying });
        }
        // This format does not say what made a hint. An unjudged rule was copied from its quote.
        let mut suggestions = stored.suggestions.thaw();
        for it in
            suggestions.entries.iter_mut().filter(|it| it.content == sentence_about(it.words()))
        {
            let is_quote = it.evidence.as_ref().is_some_and(|quote| quote.contains(it.words()));
            it.origin = if is_quote { Origin::Unjudged } else { Origin::Learnt };
        }
        let (hint_pace, objection_pace) = (stored.hint_pace.thaw(), stored.objection_pace.thaw());
        Self { has_memory: stored.has_memory, evidence, suggestions, hint_pace, objection_pace }
    }
}

/// Unknown fields are let through, for the count of suggestions that format 2 also holds.
#[derive(serde::Serialize, Deserialize)]
pub struct Pace {
    since_suggestion: Option<Elapsed>,
    silences: u32,
    failures: u32,
    chances_to_skip: u32,
}

impl Frozen<pace::Pace> for Pace {
    fn freeze(
        &pace::Pace { since_suggestion, silences, failures, chances_to_skip }: &pace::Pace,
    ) -> Self {
        Self {
            since_suggestion: Frozen::freeze(&since_suggestion),
            silences,
            failures,
            chances_to_skip,
        }
    }
    fn thaw(self) -> pace::Pace {
        let Self { since_suggestion, silences, failures, chances_to_skip } = self;
        pace::Pace {
            since_suggestion: since_suggestion.thaw(),
            silences,
            failures,
            chances_to_skip,
        }
    }
}

frozen! {
    struct SuggestionLog for suggestion_log::SuggestionLog {
        last_number: u32,
        entries: Vec<Suggestion>,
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
