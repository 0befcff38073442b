//! Task calls that the host tells us about, and those of our own tools.

use super::align::align;
use super::fact::Fact;
use super::history::History;
use super::scan::Scan;
use crate::digest;
use crate::error::{Error, Result};
use crate::fields::Field;
use crate::tasks::dialect::{Dialects, read_result};
use crate::tasks::tools::{self, TOOLS};
use crate::tasks::{CallId, Change, MAX_TASKS, TaskCall, ToolOutput};
use crate::value::{MAX_JSON_LENGTH, MAX_WORD_LENGTH, Value};

/// One call of `onToolCall` or `runTaskTool`.
pub struct Report<'a> {
    pub history: &'a mut History,
    pub dialects: &'a Dialects,
    /// The tool of each write that is new.
    pub writes: Vec<String>,
}

impl Report<'_> {
    /// Takes the calls and results in `messages`, which may be the whole history or a part.
    pub fn messages(&mut self, messages: Value<'_>) {
        let History { layout, ledger, .. } = &*self.history;
        let (scan, known) =
            layout.tail(messages, ledger.record(), self.dialects).unwrap_or_else(|| {
                let scan = Scan::new(messages, 0..messages.len(), self.dialects);
                // Only a history that starts where ours does: a short part may match by chance.
                let alignment = align(ledger.record(), &scan.steps, scan.opening());
                let known = alignment.filter(|it| it.dropped == 0).map_or(0, |it| it.shared);
                (scan, known)
            });
        let mut calls = scan.calls.into_iter().filter(|(at, _)| *at >= known).peekable();
        for (index, result) in scan.results.iter().filter(|(at, _)| *at >= known) {
            while let Some((_, call)) = calls.next_if(|(at, _)| at <= index) {
                self.call(&call, usize::MAX);
            }
            self.history.inbox.answer_from(result, &self.history.ledger);
        }
        for (_, call) in calls {
            self.call(&call, usize::MAX);
        }
    }

    /// Takes `{ name, input, output?, id?, isError? }`.
    pub fn bare_call(&mut self, bare: &Field<'_>) -> Result<()> {
        let name = bare.get("name").words(usize::from(u16::MAX))?;
        let is_error = bare.get("isError").flag()?.unwrap_or(false);
        let (bare, output) = (bare.value, bare.value.get("output"));
        let id = CallId::read(bare, "id");
        let call = self.dialects.read_call(id, &name, bare.get("input"));
        if call.as_ref().is_some_and(|call| call.change == Change::Oversized) {
            let unit = format!("tasks or {MAX_JSON_LENGTH} characters");
            return Err(Error::too_large("call.input", MAX_TASKS, &unit));
        }
        call.iter().for_each(|call| self.call(call, 1));
        if output.exists() || is_error {
            let is_it =
                |known: &TaskCall| call.as_ref().map_or(known.id == id, |call| known.same_as(call));
            let read = |known: &TaskCall| read_result(known, &ToolOutput::new(output, is_error));
            self.history.inbox.answer(&is_it, &read, &self.history.ledger);
        }
        Ok(())
    }

    /// Runs one of our own tools and gives its text for the model.
    pub fn run_tool(
        &mut self,
        name: &Field<'_>,
        input: Value<'_>,
        options: &Field<'_>,
    ) -> Result<String> {
        options.only(&["id", "showOpen"])?;
        let shows_open = options.get("showOpen").flag()?.unwrap_or(false);
        let unknown = || name.must_be("the name of a built-in task tool");
        let tool = name.choice(&TOOLS)?.ok_or_else(unknown)?;
        let name = name.words(MAX_WORD_LENGTH)?;
        let id = CallId::given(options.value, "id").unwrap_or(CallId::Name(digest::whole(&name)));
        let call = Dialects::default().read_call(id, &name, input).ok_or_else(unknown)?;
        self.call(&call, 0);
        let History { inbox, ledger, .. } = &mut *self.history;
        if !inbox.unanswered(ledger).any(|known| known.same_as(&call)) {
            // It looks like a call that has been answered, but it is being run, so it is a new one.
            inbox.push(Fact::Reported(call.clone()), ledger);
        }
        let (outcome, mut text) = {
            let progress = inbox.preview(ledger);
            input.with_parsed(|input| {
                tools::run(tool, input, &call.change, &progress.board.list_before(&call))
            })
        };
        inbox.answer(&|known| known.same_as(&call), &|_| outcome.clone(), ledger);
        if shows_open && call.writes() {
            text.push_str(&tools::open_tasks(&inbox.preview(ledger).board.list()));
        }
        Ok(text)
    }

    fn call(&mut self, call: &TaskCall, lookback: usize) {
        if self.history.inbox.report(call, lookback, &self.history.ledger) && call.writes() {
            self.writes.push(call.tool.clone());
        }
    }
}
