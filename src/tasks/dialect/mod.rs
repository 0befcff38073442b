//! The task tools in use, one file a family. Names collide, so a call is told by name and shape.

mod checklists;
mod claude_tasks;
mod codex;
mod gemini_tracker;
mod mastra;
mod oh_my_opencode;
mod oh_my_pi;
mod pi_example;
mod rpiv;
mod todos;
mod vscode;
mod yoi;

use serde::{Deserialize, Serialize};

use super::task::read_id;
use super::{CallId, Change, MAX_TASKS, Outcome, TaskCall, ToolOutput};
use crate::error::Result;
use crate::fields::Field;
use crate::value::{Kind, MAX_JSON_LENGTH, MAX_WORD_LENGTH, Value};

/// The first that takes a call reads it.
static DIALECTS: [&Dialect; 12] = [
    &todos::DIALECT,
    &claude_tasks::DIALECT,
    &codex::DIALECT,
    &checklists::DIALECT,
    &vscode::DIALECT,
    &yoi::DIALECT,
    &mastra::DIALECT,
    &oh_my_opencode::DIALECT,
    &gemini_tracker::DIALECT,
    &rpiv::DIALECT,
    &pi_example::DIALECT,
    &oh_my_pi::DIALECT,
];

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

struct Dialect {
    /// Snapshots hold this name.
    name: &'static str,
    tools: &'static [&'static str],
    /// What a call of one of `tools` asks for, or `None` if its shape is not this dialect's.
    call: fn(tool: &str, input: Value<'_>) -> Option<Change>,
    /// What a result that is no obvious failure says, beyond that the call ran.
    result: fn(&Answer<'_>) -> Option<Outcome>,
}

impl Dialect {
    fn task_call(&self, id: CallId, tool: &str, change: Change) -> TaskCall {
        TaskCall { id, tool: tool.into(), dialect: DialectId(self.name), change, outcome: None }
    }
}

/// A result, as a dialect gets it.
struct Answer<'a> {
    change: &'a Change,
    /// The start of the text.
    head: &'a str,
    data: Value<'a>,
    output: &'a ToolOutput<'a>,
}

impl Answer<'_> {
    /// The new id in a text such as `Created task 7: …`.
    fn created_after(&self, prefix: &str) -> Option<Outcome> {
        let id = self.head.strip_prefix(prefix)?.split([' ', ':', '\n', '\r', '.']).next()?;
        (self.creates() && !id.is_empty()).then(|| Outcome::Created(id.into()))
    }

    /// The new id in the structured form.
    fn created_in(&self, id: Value<'_>) -> Option<Outcome> {
        read_id(id).filter(|_| self.creates()).map(Outcome::Created)
    }

    fn creates(&self) -> bool {
        matches!(self.change, Change::Add(_))
    }
}

/// The name of a dialect that this release knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct DialectId(&'static str);

impl<'de> Deserialize<'de> for DialectId {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let name = String::deserialize(input)?;
        let known = DIALECTS.iter().find(|dialect| dialect.name == name);
        known.map(|it| Self(it.name)).ok_or_else(|| serde::de::Error::custom("unknown dialect"))
    }
}

/// The known tools, and the host's own names for them.
#[derive(Clone, Debug, Default)]
pub struct Dialects {
    aliases: Vec<(String, &'static str)>,
}

impl Dialects {
    /// Reads the `dialects` option.
    pub fn new(option: &Field<'_>) -> Result<Self> {
        let mut aliases = Vec::new();
        for (name, value) in option.entries()? {
            let field = option.child(&name, value);
            let known = field.words(MAX_WORD_LENGTH)?;
            let tool = known_tools().find(|tool| *tool == known);
            let tool = tool.ok_or_else(|| field.must_be("a known task tool, such as TodoWrite"))?;
            aliases.push((name, tool));
        }
        Ok(Self { aliases })
    }

    /// Which task tool `name` is, if any.
    pub fn identify(&self, name: &str) -> Option<TaskTool> {
        let alias = self.aliases.iter().find(|(alias, _)| is_named(name, alias));
        let known_as =
            alias.map(|(_, tool)| *tool).or_else(|| known_tools().find(|it| is_named(name, it)))?;
        Some(TaskTool { known_as, is_alias: alias.is_some() })
    }

    /// A call of any tool, if it touches the task list.
    pub fn read_call(&self, id: CallId, name: &str, input: Value<'_>) -> Option<TaskCall> {
        match self.identify(name) {
            Some(tool) => tool.read_call(id, name, input),
            None => read_rider(id, input),
        }
    }
}

/// What a tool's name stands for.
#[derive(Clone, Copy)]
pub struct TaskTool {
    known_as: &'static str,
    is_alias: bool,
}

impl TaskTool {
    /// A call under this `name`, unless it is some other product's tool.
    pub fn read_call(self, id: CallId, name: &str, input: Value<'_>) -> Option<TaskCall> {
        let (dialect, change) = if is_oversized(input) {
            (&todos::DIALECT, Change::Oversized)
        } else {
            input.with_parsed(|input| read_input(self.known_as, input, self.is_alias))?
        };
        Some(dialect.task_call(id, name, change))
    }
}

/// The list that rides along on a call of a tool that is no task tool.
pub fn read_rider(id: CallId, input: Value<'_>) -> Option<TaskCall> {
    checklists::riding_along(input).map(|change| checklists::DIALECT.task_call(id, "", change))
}

/// What `output` says about `call`.
pub fn read_result(call: &TaskCall, output: &ToolOutput<'_>) -> Outcome {
    if output.is_error {
        return Outcome::Failed;
    }
    // The text of a tool that only carried the list is about something else.
    if call.tool.is_empty() {
        return Outcome::Done;
    }
    let head = output.text(RESULT_HEAD);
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
        let dialect = DIALECTS.iter().find(|dialect| dialect.name == call.dialect.0);
        let answer = Answer { change: &call.change, head, data, output };
        dialect.and_then(|dialect| (dialect.result)(&answer)).unwrap_or(Outcome::Done)
    })
}

fn read_input(tool: &str, input: Value<'_>, aliased: bool) -> Option<(&'static Dialect, Change)> {
    let mut candidates = DIALECTS.iter().copied().filter(|dialect| dialect.tools.contains(&tool));
    let read = candidates.clone().find_map(|it| Some((it, (it.call)(tool, input)?)));
    // A failed write still shows that the agent has its list in mind. But a well-formed call
    // under a name this common is more likely some other product's tool.
    let foreign = ["todo", "task_create", "task_update"].contains(&tool) && input.is(Kind::Record);
    read.or_else(|| {
        let is_too_much = input.entries(16).iter().any(|(_, value)| is_oversized(*value));
        let change = if is_too_much { Change::Oversized } else { Change::Unreadable };
        Some((candidates.next().filter(|_| aliased || !foreign)?, change))
    })
}

fn is_oversized(value: Value<'_>) -> bool {
    value.len() > if value.is(Kind::List) { MAX_TASKS } else { MAX_JSON_LENGTH }
}

fn known_tools() -> impl Iterator<Item = &'static str> {
    DIALECTS.iter().flat_map(|dialect| dialect.tools).copied()
}

/// Whether `name` is `tool`, bare or behind a server's prefix.
fn is_named(name: &str, tool: &str) -> bool {
    name.len() >= tool.len()
        && name.as_bytes().last() == tool.as_bytes().last()
        && name.strip_suffix(tool).is_some_and(|prefix| {
            prefix.is_empty()
                || prefix.ends_with("__")
                || (prefix.starts_with("mcp_") && prefix.ends_with('_'))
        })
}
