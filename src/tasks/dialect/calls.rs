//! From a call of any tool to a task call. Names collide, so the arguments count too.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::table::DIALECTS;
use super::{Dialect, checklists, codex_script, sub_agents, todos};
use crate::tasks::{CallId, Change, MAX_TASKS, TaskCall};
use crate::value::{Kind, MAX_JSON_LENGTH, Value};

/// The `dialects` option: the host's own names for known tools.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dialects(BTreeMap<String, KnownTool>);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct KnownTool(String);

impl TryFrom<String> for KnownTool {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_known = known_tool(&name) == Some(&name) || name == sub_agents::TOOL;
        is_known.then_some(Self(name)).ok_or("a known task tool, such as TodoWrite")
    }
}

impl Dialects {
    /// A call of any tool, if it touches the task list.
    pub fn read_call(&self, id: CallId, name: &str, input: Value<'_>) -> Option<TaskCall> {
        let alias = self.alias(name).filter(|tool| *tool != sub_agents::TOOL);
        let tool = alias.or_else(|| known_tool(name));
        let (name, (dialect, change)) = match tool {
            None => in_other_tool(name, input)?,
            Some(_) if is_oversized(input) => (name, (&todos::DIALECT, Change::Oversized)),
            Some(tool) => (name, input.with_parsed(|it| read_input(tool, it, alias.is_some()))?),
        };
        Some(TaskCall {
            id,
            tool: name.into(),
            dialect: dialect.name.into(),
            change,
            outcome: None,
        })
    }

    /// Whether the result of this call is a sub-agent's report.
    pub fn is_sub_agent(&self, name: &str, input: Value<'_>) -> bool {
        sub_agents::reports(self.alias(name).unwrap_or(name), input)
    }

    fn alias(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(alias, _)| is_named(name, alias)).map(|(_, known)| &*known.0)
    }
}

/// A write inside the call of a tool that is no task tool, with the name of the tool behind it.
fn in_other_tool<'a>(
    name: &'a str,
    input: Value<'_>,
) -> Option<(&'a str, (&'static Dialect, Change))> {
    if is_named(name, codex_script::TOOL)
        && let Some(change) = codex_script::read(input)
    {
        return Some((name, (&codex_script::DIALECT, change)));
    }
    Some(("", (&checklists::DIALECT, checklists::in_other_tool(input)?)))
}

fn read_input(tool: &str, input: Value<'_>, aliased: bool) -> Option<(&'static Dialect, Change)> {
    let mut candidates = DIALECTS.iter().copied().filter(|dialect| dialect.tools.contains(&tool));
    let read = candidates.clone().find_map(|it| Some((it, (it.call)(tool, input)?)));
    // A failed write still shows that the agent has its list in mind.
    read.or_else(|| {
        let is_too_much = input.entries(16).iter().any(|(_, value)| is_oversized(*value));
        let change = if is_too_much { Change::Oversized } else { Change::Unreadable };
        Some((candidates.next().filter(|_| aliased || !is_namesake(tool, input))?, change))
    })
}

/// Whether a call that no dialect reads is more likely of another product's tool with that name.
fn is_namesake(tool: &str, input: Value<'_>) -> bool {
    match tool {
        "todo" | "task_create" | "task_update" => input.is(Kind::Record),
        // Every to-do app has a tool of this name.
        "update_todo" => true,
        // Copilot's tool of this name says that the whole job is done.
        "task_complete" => input.get("summary").exists(),
        _ => false,
    }
}

fn is_oversized(value: Value<'_>) -> bool {
    value.len() > if value.is(Kind::List) { MAX_TASKS } else { MAX_JSON_LENGTH }
}

fn known_tool(name: &str) -> Option<&'static str> {
    // This runs for every call of a history, so the last letters are compared first.
    let is_it =
        |tool: &&str| tool.as_bytes().last() == name.as_bytes().last() && is_named(name, tool);
    DIALECTS.iter().find_map(|dialect| dialect.tools.iter().copied().find(is_it))
}

/// Whether `name` is `tool`, bare or behind a server's prefix.
fn is_named(name: &str, tool: &str) -> bool {
    name.strip_suffix(tool).is_some_and(|prefix| {
        prefix.is_empty()
            || prefix.ends_with("__")
            || (prefix.starts_with("mcp_") && prefix.ends_with('_'))
    })
}
