//! The marks that hosts put on the summary of a compaction.

use super::Message;
use crate::value::Value;

/// How Codex starts a summary, which is otherwise a user message like any other.
const CODEX_OPENING: &str = "Another language model started to solve this problem";

/// Whether `message`, whose first text is `text`, stands in for all that came before it.
pub fn is_summary(message: &Message<'_>, text: Value<'_>) -> bool {
    match (&*message.role, &*message.kind) {
        // OpenAI Responses, and pi.
        (_, "compaction") | ("compactionSummary", _) => true,
        (_, "human") => message.value.get("additional_kwargs").word("lc_source") == "summarization",
        ("user", _) => text.head(CODEX_OPENING.len()).as_deref() == Some(CODEX_OPENING),
        // Anthropic's block, as it comes and as the AI SDK passes it on.
        ("assistant", _) | (_, "ai") => message.parts.iter().any(|part| match &*part.kind {
            "text" => {
                part.value.get("providerOptions").get("anthropic").word("type") == "compaction"
            }
            // A compaction that failed has no content, and hides nothing.
            kind => kind == "compaction" && part.value.get("content").exists(),
        }),
        _ => false,
    }
}
