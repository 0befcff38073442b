//! Task calls that the host tells us about, and those of our own tools.

use super::align::align;
use super::fact::Fact;
use super::history::History;
use super::scan::Scan;
use crate::error::Result;
use crate::fields::Field;
use crate::tasks::dialect::Dialects;
use crate::tasks::tools::{self, TOOLS};
use crate::tasks::{CallId, TaskCall, ToolOutput};
use crate::value::{Kind, MAX_WORD_LENGTH, Value};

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
                self.call(call, usize::MAX);
            }
            self.history.inbox.report_result(result.id, || result.output(), &self.history.ledger);
        }
        for (_, call) in calls {
            self.call(call, usize::MAX);
        }
    }

    /// Takes `{ name, input, output?, id?, isError? }`.
    pub fn bare_call(&mut self, bare: &Field<'_>) -> Result<()> {
        let name = bare.get("name").words(usize::from(u16::MAX))?;
        let is_error = bare.get("isError").flag()?.unwrap_or(false);
        let (bare, output) = (bare.value, bare.value.get("output"));
        let mut id = CallId::read(bare.get("id"), bare);
        if let Some(call) = self.dialects.read_call(id, &name, bare.get("input")) {
            id = self.call(call, 1);
        }
        if output.exists() || is_error {
            self.history.inbox.report_result(
                id,
                || ToolOutput::new(output, is_error),
                &self.history.ledger,
            );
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
        let id = match options.get("id").value {
            id if id.is(Kind::Text) => CallId::read(id, Value::ABSENT),
            _ => CallId::Name(crate::digest::whole(&name)),
        };
        let call = Dialects::default().read_call(id, &name, input).ok_or_else(unknown)?;
        let mut id = self.call(call.clone(), 0);
        let History { inbox, ledger, .. } = &mut *self.history;
        if !inbox.unanswered(ledger).any(|known| known.awaits(id)) {
            // It looks like a call that has been answered, but it is being run, so it is a new one.
            id = call.id;
            inbox.push(Fact::Reported(call.clone()), ledger);
        }
        let (outcome, mut text) = {
            let progress = inbox.preview(ledger);
            input.with_parsed(|input| {
                tools::run(tool, input, &call.change, &progress.board.list_before(id))
            })
        };
        inbox.answer(id, outcome, ledger);
        if shows_open && call.writes() {
            text.push_str(&tools::open_tasks(&inbox.preview(ledger).board.list()));
        }
        Ok(text)
    }

    fn call(&mut self, call: TaskCall, lookback: usize) -> CallId {
        let tool = call.writes().then(|| call.tool.clone());
        let (id, is_new) = self.history.inbox.report(call, lookback, &self.history.ledger);
        self.writes.extend(tool.filter(|_| is_new));
        id
    }
}
