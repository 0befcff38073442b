//! One pass over some of the host's messages, keeping only what the core needs.

use std::borrow::Cow;

use super::step::Step;
use crate::digest::{self, Digest};
use crate::format::{self, Call, Message, Reading, Role, ToolResult};
use crate::tasks::dialect::{self, Dialects, Identity};
use crate::tasks::{Outcome, TaskCall};
use crate::value::Value;

/// The longest history.
pub const MAX_MESSAGES: usize = 1_000_000;
/// A first message up to this long is compared in full.
const OPENING_SAMPLES: usize = 65_536;

const REMEMBERED_TOOLS: usize = 16;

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
    tools: Vec<(Cow<'a, str>, Identity)>,
}

impl<'a> Scan<'a> {
    /// Reads the messages at `positions`.
    pub fn new(
        messages: Value<'a>,
        positions: impl Iterator<Item = usize>,
        dialects: &Dialects,
    ) -> Self {
        let count = positions.size_hint().0;
        let mut scan = Self {
            steps: Vec::with_capacity(count),
            positions: Vec::with_capacity(count),
            results: Vec::with_capacity(count / 2),
            ..Self::default()
        };
        let mut reading = Reading::default();
        let mut parts = Vec::new();
        for position in positions {
            let message = Message::reusing(parts, messages, position);
            format::read(&message, &mut reading);
            parts = message.parts;
            match reading.role {
                Role::Aside => scan.gaps.push(position as u32),
                Role::Hint => {
                    scan.gaps.push(position as u32);
                    scan.hints.push(position as u32);
                }
                _ => scan.push(&reading, position, dialects),
            }
        }
        scan
    }

    fn push(&mut self, reading: &Reading<'a>, position: usize, dialects: &Dialects) {
        let (index, mut step) = (self.steps.len(), Step::new(reading));
        for call in &reading.calls {
            if let Some(call) =
                self.identify(call, dialects).read_call(call.id, &call.name, call.input)
            {
                step.mark = digest::mix(step.mark, call.change.digest());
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

    fn identify(&mut self, call: &Call<'a>, dialects: &Dialects) -> Identity {
        if let Some((_, identity)) = self.tools.iter().find(|(name, _)| *name == call.name) {
            return *identity;
        }
        let identity = dialects.identify(&call.name);
        if self.tools.len() < REMEMBERED_TOOLS {
            self.tools.push((call.name.clone(), identity));
        }
        identity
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
