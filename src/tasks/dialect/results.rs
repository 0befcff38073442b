//! From a tool's output to what it says about a task call.

use super::table::DIALECTS;
use super::{Answer, refusals};
use crate::tasks::{CallEffect, TaskCall, ToolOutput};

/// Enough of a result to hold a refusal's first clause or a new id.
const RESULT_HEAD: usize = 160;

/// What `output` says about `call`.
pub fn read_result(call: &TaskCall, output: &ToolOutput<'_>) -> CallEffect {
    if output.is_error {
        return CallEffect::Failed;
    }
    // The text of a tool that only carried the list is about something else.
    if call.tool.is_empty() {
        return CallEffect::Done;
    }
    let head = output.text().own_text(RESULT_HEAD);
    let head = head.trim_start();
    // An MCP result has its flag beside its text.
    if refusals::in_text(head, &call.change) || refusals::in_record(output.content) {
        return CallEffect::Failed;
    }
    output.with_data(head, |data| {
        let message = data.get("message").own_text(RESULT_HEAD);
        if refusals::in_record(data) || refusals::in_text(&message, &call.change) {
            return CallEffect::Failed;
        }
        let dialect = DIALECTS.iter().find(|dialect| dialect.name == call.dialect);
        let answer = Answer { change: &call.change, head, data, output };
        dialect.and_then(|dialect| (dialect.result)(&answer)).unwrap_or(CallEffect::Done)
    })
}
