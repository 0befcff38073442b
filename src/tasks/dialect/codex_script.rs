//! Codex's code mode, where `update_plan` is called from the JavaScript of an `exec` call.
//!
//! The script is never run, so only a plan that is written out in the call can be read.

use super::js_tokens::Token::{self, Mark, Text, Word};
use super::js_tokens::tokens;
use super::{Answer, Dialect};
use crate::tasks::task::MAX_TEXT;
use crate::tasks::{CallEffect, Change, MAX_TASKS, Status, Task, TaskCall};
use crate::value::{MAX_JSON_LENGTH, Value};

/// Most calls of this tool are not about tasks, so it is not among the dialect's `tools`.
pub const TOOL: &str = "exec";
const PLAN_TOOL: &str = "update_plan";
/// Code that follows one of these keywords may never run.
const BRANCHES: &[&str] = &["if", "else", "for", "while", "switch", "catch", "function"];
/// How many pieces of a script's output are searched for a refusal.
const MAX_OUTPUTS: usize = 16;

pub static DIALECT: Dialect =
    Dialect { name: TaskCall::SCRIPT_DIALECT, tools: &[], call: |_, script| read(script), result };

/// What the script's last `update_plan` asks for, if it has one.
pub fn read(script: Value<'_>) -> Option<Change> {
    if !script.contains(PLAN_TOOL) {
        return None;
    }
    if script.len() > MAX_JSON_LENGTH {
        return Some(Change::Oversized);
    }
    let tokens = tokens(&script.head(MAX_JSON_LENGTH)?);
    let (arguments, is_certain) = last_call(&tokens)?;
    Some(match plan(arguments).filter(|_| is_certain) {
        None => Change::Unreadable,
        Some(tasks) if tasks.len() > MAX_TASKS => Change::Oversized,
        Some(tasks) => Change::Replace(tasks),
    })
}

/// Looks for a refusal in all of a script's output, as the script may catch one and print it.
fn result(answer: &Answer<'_>) -> Option<CallEffect> {
    let whole = answer.output.content;
    let mut texts = whole.items(MAX_OUTPUTS).map(|part| part.get("text")).chain([whole]);
    texts
        .any(|text| text.contains("tool and is not allowed in Plan mode"))
        .then_some(CallEffect::Failed)
}

/// The tokens after the last mention of the tool, and whether the script is sure to get there.
fn last_call(mut rest: &[Token]) -> Option<(&[Token], bool)> {
    // Whether the code is in a branch: here, and at each bracket that is still open.
    let (mut in_branch, mut outer) = (false, Vec::new());
    let mut last = None;
    while let [_, next @ ..] = rest {
        match rest {
            [Word(tools), Mark('.'), Word(name), after @ ..]
            | [Word(tools), Mark('['), Text(name), Mark(']'), after @ ..]
                if tools == "tools" && name == PLAN_TOOL =>
            {
                last = Some((after, !in_branch));
            }
            [Word(word), ..] => in_branch |= BRANCHES.contains(&word.as_str()),
            [Mark('?' | '&' | '|'), ..] | [Mark('='), Mark('>'), ..] => in_branch = true,
            [Mark('(' | '[' | '{'), ..] => outer.push(in_branch),
            [Mark(')' | ']'), ..] => in_branch = outer.pop().unwrap_or_default(),
            [Mark(end @ ('}' | ';')), ..] => {
                outer.truncate(outer.len().saturating_sub((*end == '}').into()));
                in_branch = outer.last().copied().unwrap_or_default();
            }
            _ => {}
        }
        rest = next;
    }
    last
}

/// Finds `plan` among the fields in `({ … })`. The others may be any code.
fn plan(arguments: &[Token]) -> Option<Vec<Task>> {
    let [Mark('('), Mark('{'), fields @ ..] = arguments else { return None };
    let (mut rest, mut depth) = (fields, 0usize);
    loop {
        match rest {
            [Word(key) | Text(key), Mark(':'), Mark('['), items @ ..]
                if depth == 0 && key == "plan" =>
            {
                return steps(items);
            }
            [Mark('(' | '[' | '{'), ..] => depth += 1,
            [Mark(')' | ']' | '}'), ..] => depth = depth.checked_sub(1)?,
            _ => {}
        }
        rest = rest.get(1..)?;
    }
}

/// Reads `{ step: "…", status: "…" }, … ]`, which has to be the whole value of its field.
fn steps(mut rest: &[Token]) -> Option<Vec<Task>> {
    let (mut tasks, mut task) = (Vec::new(), Task::default());
    loop {
        rest = match rest {
            [Mark(']'), Mark(',' | '}'), ..] => return Some(tasks),
            [Mark('{' | ','), after @ ..] => after,
            [Word(key) | Text(key), Mark(':'), Text(value), after @ ..] => {
                match key.as_str() {
                    "step" => task.subject = value.chars().take(MAX_TEXT).collect(),
                    "status" => task.status = Status::from_word(value).unwrap_or_default(),
                    _ => {}
                }
                after
            }
            [Mark('}'), after @ ..] if !task.subject.trim().is_empty() => {
                tasks.push(Task { id: (tasks.len() + 1).to_string(), ..std::mem::take(&mut task) });
                after
            }
            _ => return None,
        };
    }
}
