//! Results that refuse a call although no flag says so, as most wire formats have none.
//!
//! Only how a result opens counts, because a success often goes on to quote tasks.

use crate::phrases::Words;
use crate::tasks::Change;
use crate::value::{Kind, Value};

const OPENINGS: &[&str] = &[
    "failed|invalid|denied|rejected|refused|aborted|interrupted|cannot|unable",
    "an error occurred",
    "could not",
    "not found|allowed|permitted|approved",
    "no such",
    "permission|access|validation denied|failed|error",
    "unknown|unsupported task|todo|tool|call|custom",
    "task|todo|tool not found",
    "task|todo|tool|phase * not found",
    "task|todo|tool * does not exist",
    "task|todo with id * not found",
    "no task|todo with|found",
    // Codex.
    "* is a todo checklist tool",
    "script failed|terminated",
    // opencode, Goose, Claude Code, Cline and LangChain.
    "the user rejected|declined|denied|skipped|cancelled|doesnt",
    "the user has rejected|declined|denied|chosen",
    "the user has specified a rule",
    "user rejected|declined|denied|cancelled",
    "the * tool was called with invalid",
    "the arguments provided to the tool are invalid",
    "model tried to call unavailable",
    "the tool call|execution returned|failed",
    "let the user know the tool call was skipped",
    "todo list too large",
    "permission to use * has been denied",
    // The AI SDK, the Agents SDK, LangChain and pi.
    "tool call|execution denied|rejected|aborted|cancelled|failed|limit",
    "tool call|execution was not|denied|rejected|blocked|interrupted|cancelled",
    "tool call execution denied",
    "tool call * was not executed",
    "tool * timed out",
    "no result provided",
    "skipped due to",
    // Qwen Code's hooks, and Gemini CLI.
    "todo creation|completion blocked",
    "operation cancelled",
    "mcp error",
];
const JAPANESE_ENDINGS: &[&str] = &[
    "見つかりません",
    "存在しません",
    "できません",
    "許可されていません",
    "拒否されました",
    "失敗しました",
];
/// The statuses of a refused call. `blocked` and `cancelled` are absent, as tasks have them too.
const STATUSES: &[&str] = &["denied", "rejected", "declined", "refused", "failed", "error"];
/// How much of a subject is looked for at the start of a result.
const ECHO_LENGTH: usize = 40;

/// Whether a result that starts with `head` refuses `change`.
pub fn in_text(head: &str, change: &Change) -> bool {
    // A task may well be called "Error handling", and a tool may answer with that.
    let is_echoed = |subject: &str| {
        let start: String = subject.chars().take(ECHO_LENGTH).collect();
        let rest = head.trim_start_matches('"').strip_prefix(&start);
        rest.is_some_and(|rest| !rest.starts_with(':')) && opens_as_refusal(subject)
    };
    opens_as_refusal(head) && !change.subjects().into_iter().any(is_echoed)
}

/// Whether a structured result is a refusal.
pub fn in_record(data: Value<'_>) -> bool {
    let error = data.get("error");
    matches!(error.kind(), Kind::Record | Kind::True)
        || !error.is_empty()
        || data.any(&["isError", "is_error"]).is(Kind::True)
        || data.any(&["success", "ok", "approved"]).is(Kind::False)
        || STATUSES.contains(&&*data.word("status").to_ascii_lowercase())
}

fn opens_as_refusal(text: &str) -> bool {
    // JSON, rows and bullets are a list of tasks.
    let is_list = text.starts_with(['{', '-', '*', '#', '・', '•'])
        || (text.starts_with('[') && !text.starts_with("[Operation Cancelled]"));
    if is_list {
        return false;
    }
    let opening = opening(text.trim_start_matches('"'));
    let words = Words::of(&opening);
    let ending = opening.trim_end().trim_end_matches("でした");
    words.first().starts_with("error")
        || words.first().ends_with("error")
        || words.start_with(OPENINGS)
        || opening.starts_with("エラー")
        || JAPANESE_ENDINGS.iter().any(|it| ending.ends_with(it))
}

/// The first clause, with one word in place of each quotation.
fn opening(text: &str) -> String {
    let pieces = text.split(['"', '`', '「', '」']).step_by(2).collect::<Vec<_>>().join(" x ");
    pieces.split([':', '：', '\n', '。', '(', '（']).next().unwrap_or_default().into()
}
