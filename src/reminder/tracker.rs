//! The task side of a tap: its hooks and methods.

use serde::Serialize;

use super::fact::Fact;
use super::history::History;
use super::ledger::Sent;
use super::options::MAX_TEXT;
use super::report::Report;
use super::{Context, Event, MAX_MESSAGES, Mode, News, Options, Output, Saved, stop, wording};
use crate::error::{Error, Result};
use crate::fields::Field;
use crate::tag;
use crate::tasks::Task;
use crate::tasks::dialect::Dialects;
use crate::value::{Kind, Value};

/// The host's own reminders that may wait for a request.
const MAX_HOST_TEXTS: usize = 100;

/// Follows one conversation's tasks and decides on its reminders.
pub struct Tracker {
    options: Options,
    dialects: Dialects,
    history: History,
    /// `None` when nobody listens.
    events: Option<Vec<Event>>,
    revision: u32,
}

/// Where the counters stand after the latest request.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// Requests so far.
    pub requests: u32,
    /// Requests since the last task write.
    pub idle: u32,
    /// Further requests until a reminder is due.
    pub due_in: Option<u32>,
    /// Changes whenever a snapshot would hold more than a longer history can tell.
    pub revision: u32,
}

impl Tracker {
    /// The names of its options.
    pub const OPTIONS: &[&str] = &["reminders", "dialects"];

    /// A tracker for a new conversation, or for the one that was `saved`.
    pub fn new(all: &Field<'_>, saved: Option<Saved>) -> Result<Self> {
        let options = Options::new(&all.get("reminders"))?;
        Ok(Self {
            dialects: Dialects::new(&all.get("dialects"))?,
            history: saved.map(|saved| History::restore(saved, &options)).unwrap_or_default(),
            events: all.value.get("onEvent").exists().then(Vec::new),
            revision: 0,
            options,
        })
    }

    /// What a snapshot holds of it.
    pub fn save(&self) -> Saved {
        self.history.save()
    }

    /// What to change in the request that `messages` is about to become.
    pub fn on_request<'a>(
        &mut self,
        messages: Value<'a>,
        context: &Context<'_>,
    ) -> Result<(Output<'a>, News)> {
        let Some(news) = self.follow(messages, context)? else {
            return Ok((Output::without_hints(messages), News::default()));
        };
        let History { ledger, inbox, .. } = &mut self.history;
        let is_new = ledger.ask() || self.options.mode == Mode::Ephemeral;
        if is_new && (context.hold || !inbox.is_empty()) {
            inbox.deliver(ledger);
            if context.hold && self.options.mode == Mode::Sticky {
                ledger.push_fact(Fact::Hold);
            }
            self.revise();
        }
        let new = self.reminder_now(is_new, context);
        Ok((Output::of(&self.history, new.as_ref(), messages, context, &self.options), news))
    }

    /// What to change in `messages` so that the agent goes on, or `None` to let it stop.
    pub fn on_stop<'a>(
        &mut self,
        messages: Value<'a>,
        context: &Context<'_>,
    ) -> Result<(Option<Output<'a>>, News)> {
        let Some(news) = self.follow(messages, context)? else {
            return Ok((None, News::default()));
        };
        if !self.options.enabled {
            return Ok((None, news));
        }
        if !self.history.ledger.now().turn.continued {
            if let Some(reason) = stop::reason_to_allow(&self.history, messages, context) {
                if reason != "no-open-task" {
                    self.tell(Event::new("reminder-held", reason));
                }
                return Ok((None, news));
            }
            let History { ledger, inbox, .. } = &mut self.history;
            ledger.ask();
            inbox.deliver(ledger);
            let text =
                wording::continuation(&ledger.now().board.list(), &ledger.now().cadence.host_texts);
            let request = ledger.now().cadence.requests.saturating_add(1);
            ledger.push_fact(Fact::Continue(text.clone()));
            self.tell_reminder("continuation", &text, request);
        }
        Ok((Some(Output::of(&self.history, None, messages, context, &self.options)), news))
    }

    /// Takes messages that hold tool calls or results, or one bare call.
    pub fn on_tool_call(&mut self, seen: Value<'_>, context: &Context<'_>) -> Result<()> {
        let field = Field::argument(if seen.is(Kind::Record) { "call" } else { "messages" }, seen);
        if !seen.is(Kind::Record) {
            field.list(MAX_MESSAGES, "messages")?;
        }
        if context.is_sub_agent || context.lacks(self.history.writer()) {
            return Ok(());
        }
        self.report(|report| {
            if seen.is(Kind::Record) {
                return report.bare_call(&field);
            }
            report.messages(seen);
            Ok(())
        })
    }

    /// Runs one of the built-in task tools.
    pub fn run_tool(
        &mut self,
        name: Value<'_>,
        input: Value<'_>,
        options: Value<'_>,
    ) -> Result<String> {
        let (name, options) = (Field::argument("name", name), Field::argument("options", options));
        self.report(|report| report.run_tool(&name, input, &options))
    }

    /// Takes the list in the host's own store.
    pub fn set_tasks(&mut self, list: Value<'_>) -> Result<()> {
        let tasks = Task::list_from_host(&Field::argument("list", list))?;
        if self.history.inbox.set_tasks(tasks, &self.history.ledger) {
            self.tell_write("");
        }
        Ok(())
    }

    /// Takes the host's own reminder for the next request.
    pub fn remind(&mut self, text: Value<'_>) -> Result<()> {
        let text = tag::defuse(&Field::argument("text", text).words(MAX_TEXT)?);
        let History { ledger, inbox, .. } = &mut self.history;
        let waiting = || ledger.now().cadence.host_texts.iter().chain(inbox.host_texts());
        if inbox.host_texts().any(|same| *same == text) {
            return Ok(());
        }
        if waiting().count() >= MAX_HOST_TEXTS {
            return Err(Error::too_large("remind", MAX_HOST_TEXTS, "texts for one request"));
        }
        inbox.push(Fact::Remind(text), ledger);
        self.revise();
        Ok(())
    }

    /// The list as it is now.
    pub fn tasks(&self) -> Vec<Task> {
        self.history.inbox.preview(&self.history.ledger).board.list().all().to_vec()
    }

    /// Where the counters stand.
    pub fn standing(&self) -> Standing {
        let History { ledger, inbox, .. } = &self.history;
        let mut cadence = ledger.cadence_with_request(&self.options);
        let progress = inbox.preview(ledger);
        if progress.cadence.idle < ledger.now().cadence.idle || inbox.writer().is_some() {
            cadence.wrote();
        }
        let is_open = progress.board.list().open().next().is_some();
        let due_in = cadence.due_in(&self.options).filter(|_| is_open);
        Standing { requests: cadence.requests, idle: cadence.idle, due_in, revision: self.revision }
    }

    /// The events since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Reads what is new in `messages`, unless they are not the main agent's.
    fn follow(&mut self, messages: Value<'_>, context: &Context<'_>) -> Result<Option<News>> {
        Field::argument("messages", messages).list(MAX_MESSAGES, "messages")?;
        let followed = if context.is_sub_agent {
            Err("sub-agent")
        } else {
            self.history.follow(messages, context, &self.dialects, &self.options)
        };
        Ok(match followed {
            Ok(mut news) => {
                if news.notable {
                    self.revise();
                }
                news.events.drain(..).for_each(|event| self.tell(event));
                Some(news)
            }
            Err(reason) => {
                self.tell(Event::new("skipped", reason));
                None
            }
        })
    }

    /// The reminder for the request being made. In sticky mode this spends nothing: the request
    /// is counted when its reply arrives, just as a rebuild counts it.
    fn reminder_now(&mut self, is_new: bool, context: &Context<'_>) -> Option<Sent> {
        let (ledger, options) = (&mut self.history.ledger, &self.options);
        let is_sticky = options.mode == Mode::Sticky;
        let step = ledger.steps().iter().rposition(|step| is_sticky || step.is_human());
        let now = ledger.now();
        let obstacle = (now.turn.obstacle())
            .or((!is_sticky && context.hold).then_some("hold"))
            .or(step.is_none().then_some("no-human-message"));
        let (due, request) = (now.due(options), now.cadence.requests.saturating_add(1));
        let (added, is_continuation) = (obstacle.is_none().then_some(due), now.turn.continued);
        let reason = due.reason().filter(|_| !is_continuation);
        let text = added.and_then(|due| now.reminder(due, options));
        if !is_sticky {
            ledger.now_mut().cadence.count_request(added, is_continuation);
            self.revise();
        }
        match (reason.filter(|_| is_new), &text) {
            (Some(reason), Some(text)) => self.tell_reminder(reason, text, request),
            (Some(_), None) => self.tell(Event {
                kind: "reminder-held",
                reason: obstacle,
                request: Some(request),
                ..Event::default()
            }),
            (None, _) => {}
        }
        Some(Sent { step: step?, text: text?.into(), is_continuation: false })
    }

    fn report<T>(&mut self, take: impl FnOnce(&mut Report<'_>) -> Result<T>) -> Result<T> {
        let mut report =
            Report { history: &mut self.history, dialects: &self.dialects, writes: Vec::new() };
        let result = take(&mut report)?;
        report.writes.iter().for_each(|tool| self.tell_write(tool));
        if !self.history.inbox.is_empty() {
            self.revise();
        }
        Ok(result)
    }

    fn tell_write(&mut self, tool: &str) {
        let request = self.history.ledger.cadence_with_request(&self.options).requests;
        self.tell(Event::task_write(tool, request));
        self.revise();
    }

    fn tell_reminder(&mut self, reason: &'static str, text: &str, request: u32) {
        let open = self.history.ledger.now().board.list().open().count() as u32;
        let chars = text.encode_utf16().count() as u32;
        self.tell(Event {
            chars: Some(chars),
            request: Some(request),
            open: Some(open),
            ..Event::new("reminder", reason)
        });
        self.revise();
    }

    fn tell(&mut self, event: Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }
}
