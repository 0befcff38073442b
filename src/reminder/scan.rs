//! One pass over some of the host's messages, keeping only what the core needs.

use std::ops::Range;

use super::step::Step;
use crate::digest::Digest;
use crate::format::{Call, Plain, Reader, Reading, Role, Skim, ToolResult};
use crate::tasks::dialect::{self, Dialects, TaskTool};
use crate::tasks::{Outcome, TaskCall};
use crate::value::Value;

/// The longest history.
pub const MAX_MESSAGES: usize = 1_000_000;
/// A first message up to this long is compared in full.
const OPENING_SAMPLES: usize = 65_536;

const REMEMBERED_TOOLS: usize = 64;
/// Fewer messages than this are quicker to read one by one.
const WORTH_SKIMMING: usize = 8;

/// Messages, read. Calls and results come with the index of their step.
#[derive(Default)]
pub struct Scan<'a> {
    pub steps: Vec<Step>,
    /// Where each step is in the host's array.
    pub positions: Vec<u32>,
    /// Where the messages that are no steps are.
    pub gaps: Vec<u32>,
    /// Those of them that are our hints.
    pub hints: Vec<u32>,
    pub calls: Vec<(usize, TaskCall)>,
    pub results: Vec<(usize, ToolResult<'a>)>,
    first_text: Option<Value<'a>>,
    /// Tools already looked up. A conversation uses a few, thousands of times.
    tools: Vec<(Digest, Option<TaskTool>)>,
}

impl<'a> Scan<'a> {
    /// Reads the messages in `range`.
    pub fn new(messages: Value<'a>, mut range: Range<usize>, dialects: &Dialects) -> Self {
        let mut scan = Self {
            steps: Vec::with_capacity(range.len()),
            positions: Vec::with_capacity(range.len()),
            results: Vec::with_capacity(range.len() / 2),
            ..Self::default()
        };
        let mut reader = Reader::default();
        while range.len() >= WORTH_SKIMMING
            && let Some(skim) = Skim::new(messages, range.clone())
        {
            for (plain, position) in skim.messages().zip(&mut range) {
                match plain.filter(|plain| scan.can_leave_unread(plain)) {
                    Some(plain) => scan.push_plain(plain, messages, position),
                    None => scan.push(reader.read(messages, position), position, dialects),
                }
            }
        }
        for position in range {
            scan.push(reader.read(messages, position), position, dialects);
        }
        scan
    }

    /// Reads the messages at `positions`.
    pub fn at(
        messages: Value<'a>,
        positions: impl Iterator<Item = usize>,
        dialects: &Dialects,
    ) -> Self {
        let (mut scan, mut reader) = (Self::default(), Reader::default());
        for position in positions {
            scan.push(reader.read(messages, position), position, dialects);
        }
        scan
    }

    /// The first step needs its text, a tool met for the first time its name, and a task tool its
    /// arguments.
    fn can_leave_unread(&self, plain: &Plain<'_>) -> bool {
        let is_other_tool =
            |name| self.tools.iter().any(|(tool, found)| *tool == name && found.is_none());
        match plain {
            _ if self.steps.is_empty() => false,
            Plain::Reply { calls, .. } => calls.iter().all(|[_, name]| is_other_tool(*name)),
            Plain::Results(_) | Plain::Words(_) => true,
        }
    }

    fn push_plain(&mut self, plain: Plain<'_>, messages: Value<'a>, position: usize) {
        if let Plain::Results(results) = plain {
            for (nth, [id, _]) in results.iter().enumerate() {
                self.results
                    .push((self.steps.len(), ToolResult::skimmed(*id, messages, position, nth)));
            }
        }
        self.steps.push(Step::of_plain(plain));
        self.positions.push(position as u32);
    }

    fn push(&mut self, reading: &Reading<'a>, position: usize, dialects: &Dialects) {
        if matches!(reading.role, Role::Aside | Role::Hint) {
            self.gaps.push(position as u32);
            self.hints.extend((reading.role == Role::Hint).then_some(position as u32));
            return;
        }
        let (index, mut step) = (self.steps.len(), Step::new(reading));
        for call in &reading.calls {
            let task_call = match self.identify(call, dialects) {
                Some(tool) => tool.read_call(call.id, &call.name(), call.input),
                None => dialect::read_rider(call.id, call.input),
            };
            if let Some(call) = task_call {
                step = step.with(call.change.digest());
                self.calls.push((index, call));
            }
        }
        for result in &reading.results {
            self.results.push((index, *result));
        }
        if index == 0 && step.tools == 0 {
            self.first_text = Some(reading.text);
        }
        self.steps.push(step);
        self.positions.push(position as u32);
    }

    fn identify(&mut self, call: &Call<'a>, dialects: &Dialects) -> Option<TaskTool> {
        if let Some((_, found)) = self.tools.iter().find(|(tool, _)| *tool == call.tool) {
            return *found;
        }
        let found = dialects.identify(&call.name());
        if self.tools.len() < REMEMBERED_TOOLS {
            self.tools.push((call.tool, found));
        }
        found
    }

    /// A closer digest of the first step's text.
    pub fn opening(&self) -> Digest {
        self.first_text.map_or(0, |text| text.digest(OPENING_SAMPLES))
    }

    /// The tool behind the last write that went through. A model may call one that does not exist.
    pub fn last_writer(&self) -> Option<&str> {
        self.calls.iter().rev().find_map(|(index, call)| {
            let later = self.results.get(self.results.partition_point(|(at, _)| at <= index)..)?;
            let result = later.iter().find(|(_, result)| result.id == call.id);
            let outcome = result.map(|(_, result)| dialect::read_result(call, &result.output()));
            call.writer().filter(|_| outcome != Some(Outcome::Failed))
        })
    }
}
