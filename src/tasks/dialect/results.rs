//! From a tool's output to what it says about a task call.

use super::Answer;
use super::table::DIALECTS;
use crate::tasks::{Outcome, TaskCall, ToolOutput};
use crate::value::Kind;

/// How tools and frameworks start a failure where the format has no flag for it.
const FAILURES: [&str; 9] = [
    "Error",
    "error",
    "<tool_use_error>",
    "InputValidationError",
    "An error occurred",
    "Failed",
    "failed",
    "Todo creation blocked:",
    "Todo completion blocked:",
];
/// Enough of a result to hold a failure's first words or a new id.
const RESULT_HEAD: usize = 80;

/// What `output` says about `call`.
pub fn read_result(call: &TaskCall, output: &ToolOutput<'_>) -> Outcome {
    if output.is_error {
        return Outcome::Failed;
    }
    // The text of a tool that only carried the list is about something else.
    if call.tool.is_empty() {
        return Outcome::Done;
    }
    let head = output.text().own_text(RESULT_HEAD);
    let head = head.trim_start();
    if FAILURES.iter().any(|failure| head.starts_with(failure)) {
        return Outcome::Failed;
    }
    output.with_data(head, |data| {
        let error = data.get("error");
        let has_error = error.is(Kind::Record) || error.is(Kind::True) || !error.is_empty();
        if has_error || data.get("isError").is(Kind::True) || data.get("success").is(Kind::False) {
            return Outcome::Failed;
        }
        let dialect = DIALECTS.iter().find(|dialect| dialect.name == call.dialect);
        let answer = Answer { change: &call.change, head, data, output };
        dialect.and_then(|dialect| (dialect.result)(&answer)).unwrap_or(Outcome::Done)
    })
}
