//! One check as people write it, and which actions its patterns match.

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value as Json;

use super::action::{Action, Deed, Edit};
use super::command::{Command, fits};
use super::place::{Place, Roots};
use super::shell;
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::input::Input;
use crate::value::{Kind, Value};

const MAX_CHECKS: usize = 500;
/// The most items in any list of a check.
const MAX_CHOICES: usize = 32;
const MAX_TEXT: usize = 2_000;
const MAX_REGEX_BYTES: usize = 200_000;
/// Each further group of braces multiplies the time that a glob takes.
const MAX_BRACE_GROUPS: usize = 3;

/// How to see that one rule is being broken.
pub struct Check {
    /// In the person's words.
    pub rule: String,
    /// Changes with anything in the check.
    pub(super) key: Fingerprint,
    pub(super) when: Vec<Pattern>,
    pub(super) unless: Vec<Pattern>,
    pub(super) after: Vec<Pattern>,
    pub(super) needs: Vec<Pattern>,
}

pub struct Pattern {
    pub subject: Subject,
    pub text: Vec<Regex>,
    pub branch: Vec<String>,
}

pub enum Subject {
    Run(Vec<Command>),
    Edit(Vec<String>),
    Tool(Vec<String>),
    Stop,
}

/// Reads the array that a file holds under `check`. An error names the field at fault.
pub fn read_checks(checks: Value<'_>) -> Result<Vec<Check>> {
    let items = Input::option("checks", checks).list(MAX_CHECKS, "checks")?.items(MAX_CHECKS);
    items.enumerate().map(|(index, it)| Check::read(&format!("checks.{index}"), it)).collect()
}

impl Check {
    fn read(name: &str, check: Value<'_>) -> Result<Self> {
        let whole = Input::option(name, check);
        whole.only(&["rule", "when", "unless", "after", "needs"])?;
        let patterns = |key| each(name, check, key, Pattern::read);
        let when = patterns("when")?;
        if when.is_empty() {
            return Err(Input::option(&format!("{name}.when"), check).must_be("given"));
        }
        Ok(Self {
            rule: Input::option(&format!("{name}.rule"), check.get("rule")).words(MAX_TEXT)?,
            when,
            unless: patterns("unless")?,
            after: patterns("after")?,
            needs: patterns("needs")?,
            key: Fingerprint::of(whole.parse::<Json>()?.to_string()),
        })
    }
}

/// Reads a field that may be absent, one item or a list.
fn each<T>(
    name: &str,
    holder: Value<'_>,
    key: &'static str,
    read: impl Fn(&str, Value<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let (name, value) = (format!("{name}.{key}"), holder.get(key));
    match value.kind() {
        Kind::Absent => Ok(Vec::new()),
        Kind::List => {
            let items = Input::option(&name, value).list(MAX_CHOICES, "items")?.items(MAX_CHOICES);
            items.map(|item| read(&name, item)).collect()
        }
        _ => Ok(vec![read(&name, value)?]),
    }
}

fn words(name: &str, value: Value<'_>) -> Result<String> {
    Input::option(name, value).words(MAX_TEXT)
}

fn command(name: &str, value: Value<'_>) -> Result<Command> {
    let (source, roots) = (words(name, value)?, Roots::default());
    // Most patterns are plain words, and every hook reads them all.
    if source.chars().all(|it| it.is_alphanumeric() || " -_:./*".contains(it)) {
        return Ok(Command(source.split_whitespace().map(Into::into).collect()));
    }
    let actions = shell::actions_of(&source, Place::new(&roots, "", None));
    match actions.as_deref() {
        Some(
            [Action { deed: Deed::Run(command), .. }]
            | [Action { deed: Deed::Edit(_), .. }, Action { deed: Deed::Run(command), .. }],
        ) => Ok(command.clone()),
        _ => Err(Input::option(name, value).must_be("one command, with no && or |")),
    }
}

fn glob(name: &str, value: Value<'_>) -> Result<String> {
    let glob = words(name, value)?;
    let fault = |fault: &dyn std::fmt::Display| {
        Input::option(name, value).must_be(&format!("a glob: {fault}"))
    };
    fast_glob::validate(&glob).map_err(|error| fault(&error))?;
    if glob.matches('{').count() > MAX_BRACE_GROUPS {
        return Err(fault(&format!("it may have {MAX_BRACE_GROUPS} groups of braces")));
    }
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    Ok(if glob.ends_with('/') { format!("{glob}**") } else { glob.into() })
}

fn regex(name: &str, value: Value<'_>) -> Result<Regex> {
    let source = words(name, value)?;
    let built =
        RegexBuilder::new(&source).multi_line(true).crlf(true).size_limit(MAX_REGEX_BYTES).build();
    built.map_err(|error| {
        Input::option(name, value).must_be(&format!("a regular expression: {error}"))
    })
}

impl Pattern {
    fn read(name: &str, pattern: Value<'_>) -> Result<Self> {
        let input = Input::option(name, pattern);
        input.only(&["run", "edit", "tool", "stop", "text", "branch"])?;
        let (run, edit) =
            (each(name, pattern, "run", command)?, each(name, pattern, "edit", glob)?);
        let (tool, text) =
            (each(name, pattern, "tool", words)?, each(name, pattern, "text", regex)?);
        let stop = pattern.get("stop").is(Kind::True);
        let subject = match (!run.is_empty(), !edit.is_empty(), !tool.is_empty(), stop) {
            (true, false, false, false) => Subject::Run(run),
            (false, true, false, false) => Subject::Edit(edit),
            (false, false, true, false) => Subject::Tool(tool),
            (false, false, false, true) if text.is_empty() => Subject::Stop,
            (false, false, false, true) => return Err(input.must_be("without text, as a stop is")),
            _ => return Err(input.must_be("a pattern with just one of run, edit, tool and stop")),
        };
        Ok(Self { subject, text, branch: each(name, pattern, "branch", words)? })
    }

    /// `in_doubt` is the answer where the branch or the commands are not known.
    pub fn matches(&self, action: &Action<'_>, in_doubt: bool) -> bool {
        let is_it = match (&self.subject, &action.deed) {
            (Subject::Run(wanted), Deed::Run(command)) => {
                wanted.iter().any(|it| command.is(it)) && self.is_in(|| command.text())
            }
            (Subject::Run(_), Deed::Unreadable) => in_doubt,
            (Subject::Edit(globs), Deed::Edit(edit)) => {
                globs.iter().any(|glob| fast_glob::glob_match(glob, &edit.path))
                    && (self.text.is_empty() || self.added_by(edit).is_some())
            }
            (Subject::Tool(names), Deed::Tool(name, input)) => {
                names.iter().any(|it| fits(it, name)) && self.is_in(|| json_of(*input))
            }
            (Subject::Stop, Deed::Stop) => true,
            _ => false,
        };
        let is_listed = |branch: &String| self.branch.iter().any(|it| fits(it, branch));
        is_it && (self.branch.is_empty() || action.branch.as_ref().map_or(in_doubt, is_listed))
    }

    /// The line on which an edit adds the text. A match that was there before is not added.
    pub fn added_by<'a>(&self, Edit { new_text, old_text, .. }: &'a Edit) -> Option<&'a str> {
        self.text.iter().find_map(|regex| {
            regex.find(new_text)?;
            let found = regex.find_iter(new_text).nth(regex.find_iter(old_text).count())?;
            let start = new_text.get(..found.start())?.rfind('\n').map_or(0, |at| at + 1);
            new_text.get(start..)?.lines().next()
        })
    }

    fn is_in(&self, text: impl FnOnce() -> String) -> bool {
        self.text.is_empty() || {
            let text = text();
            self.text.iter().any(|regex| regex.is_match(&text))
        }
    }
}

/// A tool's input, or nothing if it is too large.
pub fn json_of(input: Value<'_>) -> String {
    let json = |input: Value<'_>| Input::argument("input", input).parse::<Json>().ok();
    input.with_parsed(json).map(|json| json.to_string()).unwrap_or_default()
}
