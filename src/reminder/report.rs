//! Task calls that the host tells us about, and those of our own tools.

use serde::Deserialize;

use super::follow::Follower;
use super::history::{Scan, align};
use super::log::Entry;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::tasks::dialect::{Dialects, read_result};
use crate::tasks::{CallId, Change, MAX_TASKS, TaskCall, ToolOutput, read_id, tools};
use crate::value::{MAX_JSON_LENGTH, MAX_WORD_LENGTH, Value};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Flags {
    is_error: bool,
    show_open: bool,
}

/// One call of `onToolCall` or `runTaskTool`.
pub struct Report<'a> {
    pub follower: &'a mut Follower,
    pub dialects: &'a Dialects,
    /// The writes that are new.
    pub writes: Vec<TaskCall>,
}

impl Report<'_> {
    /// Takes the calls and results in `messages`, which may be the whole history or a part.
    pub fn messages(&mut self, messages: Value<'_>) {
        let Follower { positions, log, .. } = &*self.follower;
        let end = positions.read_end(messages, log.messages(), self.dialects);
        let (scan, known) = end.unwrap_or_else(|| {
            let scan = Scan::whole(messages, self.dialects);
            // Only a history that starts where ours does: a short part may match by chance.
            let alignment = align(log.messages(), &scan.messages()).filter(|it| it.dropped == 0);
            (scan, alignment.map_or(0, |it| it.shared))
        });
        for turn in scan.turns.iter().skip(known) {
            self.follower.notes.awaits_sub_agent |= turn.message.calls_sub_agent;
            turn.task_calls.iter().for_each(|call| self.call(call, usize::MAX));
            for (id, result) in &turn.results {
                self.follower.inbox.answer_from(*id, result, &self.follower.log);
            }
        }
    }

    /// Takes `{ name, input, output?, id?, isError? }`.
    pub fn bare_call(&mut self, bare: Value<'_>) -> Result<()> {
        let name = Input::argument("call.name", bare.get("name")).words(u16::MAX.into())?;
        let Flags { is_error, .. } = Input::argument("call", bare).pick(&["isError"])?;
        let id = CallId::new(read_id(bare.get("id")), &name);
        let call = self.dialects.read_call(id, &name, bare.get("input"));
        if call.as_ref().is_some_and(|call| call.change == Change::Oversized) {
            let unit = format!("tasks or {MAX_JSON_LENGTH} characters");
            return Err(Error::too_large("call.input", MAX_TASKS, &unit));
        }
        self.follower.notes.awaits_sub_agent |=
            self.dialects.is_sub_agent(&name, bare.get("input"));
        call.iter().for_each(|call| self.call(call, 1));
        let output = bare.get("output");
        if output.exists() || is_error {
            let is_it =
                |known: &TaskCall| call.as_ref().map_or(known.id == id, |call| known.same_as(call));
            let read = |known: &TaskCall| read_result(known, &ToolOutput::new(output, is_error));
            self.follower.inbox.answer(is_it, read, &self.follower.log);
        }
        Ok(())
    }

    /// Runs one of our own tools and gives its text for the model.
    pub fn run_tool(
        &mut self,
        name: Input<'_>,
        input: Value<'_>,
        options: Input<'_>,
    ) -> Result<String> {
        options.only(&["id", "showOpen"])?;
        let Flags { show_open, .. } = options.pick(&["showOpen"])?;
        let (tool, words) = (name.parse()?, name.words(MAX_WORD_LENGTH)?);
        let id = CallId::new(read_id(options.value.get("id")), &words);
        let call = Dialects::default().read_call(id, &words, input);
        let call = call.ok_or_else(|| name.must_be("the name of a built-in task tool"))?;
        self.call(&call, 0);
        let Follower { inbox, log, .. } = &mut *self.follower;
        if !inbox.unanswered(log).any(|known| known.same_as(&call)) {
            // It looks like a call that has been answered, but it is being run, so it is a new one.
            inbox.push(Entry::Reported(call.clone()), log);
        }
        let list = inbox.preview(log).tasks.list_before(&call).into_owned();
        let (outcome, mut text) = input.with_parsed(|it| tools::run(tool, it, &call.change, &list));
        inbox.answer(|known| known.same_as(&call), |_| outcome.clone(), log);
        if show_open && call.writes() {
            text.push_str(&tools::open_tasks(&inbox.preview(log).tasks.list()));
        }
        Ok(text)
    }

    fn call(&mut self, call: &TaskCall, lookback: usize) {
        if self.follower.inbox.report(call, lookback, &self.follower.log) && call.writes() {
            self.writes.push(call.clone());
        }
    }
}
