//! The tools that hand work to a sub-agent, and whose result is its report.

use crate::value::{Kind, Value};

/// What the `dialects` option calls such a tool.
pub const TOOL: &str = "Task";

/// Codex's `spawn_agent` returns at once, so its `wait_agent` stands here.
const TOOLS: &[&str] = &[
    TOOL,
    "Agent",
    "task",
    "agent",
    "subagent",
    "wait_agent",
    "invoke_agent",
    "delegate_to_agent",
    "runSubagent",
    "new_task",
];

/// Mastra makes a tool of this form for each of an agent's `agents`.
const PREFIX: &str = "agent-";

/// Whether the result of this call is a sub-agent's report.
pub fn reports(tool: &str, input: Value<'_>) -> bool {
    let is_in_background = |input: Value<'_>| {
        ["run_in_background", "background"].iter().any(|flag| input.get(flag).is(Kind::True))
            || input.word("mode") == "background"
    };
    (TOOLS.contains(&tool) || tool.starts_with(PREFIX)) && !input.with_parsed(is_in_background)
}
