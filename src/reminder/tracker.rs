//! The task side of a tap: its hooks and methods.

use serde::Serialize;

use super::context::Agent;
use super::edits::{self, Request};
use super::follow::Follower;
use super::history::MAX_MESSAGES;
use super::log::{Entry, LoggedMessage, Sent};
use super::policy::{Ending, MAX_TEXT, Policy};
use super::report::Report;
use super::said::{Said, said};
use super::{Context, Edit, Event, News, Saved, decide};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::input::Input;
use crate::tag;
use crate::tasks::dialect::Dialects;
use crate::tasks::{Task, TaskCall, read_host_list};
use crate::value::{Kind, Value};

/// How many of the host's own reminders may wait for a request.
const MAX_HOST_TEXTS: usize = 100;

/// Follows one conversation's tasks and decides on its reminders.
pub struct Tracker {
    policy: Policy,
    dialects: Dialects,
    follower: Follower,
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
    /// Changes whenever the task side of a snapshot is worth storing again.
    pub revision: u32,
}

impl Tracker {
    /// The names of the tap's options that the tracker reads.
    pub const OPTIONS: &[&str] = &["reminders", "dialects"];

    /// A tracker for a new conversation, or for the one that was `saved`.
    pub fn new(options: Value<'_>, saved: Option<Saved>) -> Result<Self> {
        let option = |name| Input::option(name, options.get(name));
        let reminders = option("reminders").parse::<Option<_>>()?.unwrap_or_default();
        let policy = Policy::new(reminders, saved.as_ref().map(|saved| saved.timing_version))?;
        Ok(Self {
            dialects: option("dialects").record()?,
            follower: Follower::restore(saved.unwrap_or_default(), &policy),
            events: options.get("onEvent").exists().then(Vec::new),
            revision: 0,
            policy,
        })
    }

    /// The tracker's part of a snapshot.
    pub fn save(&self) -> Saved {
        self.follower.save(&self.policy)
    }

    /// Goes on from `saved`, with the options as they are.
    pub fn restore(&mut self, saved: Saved) {
        self.follower = Follower::restore(saved, &self.policy);
    }

    /// The host's names for task tools.
    pub fn dialects(&self) -> &Dialects {
        &self.dialects
    }

    /// Whether `messages` go on from the last request that this instance saw.
    pub fn is_continued_by(&self, messages: Value<'_>) -> bool {
        let Follower { positions, log, .. } = &self.follower;
        positions.read_end(messages, log.messages(), &self.dialects).is_some()
    }

    /// The person's messages among the `news` of the last request. `name` names a conversation
    /// whose history the provider holds.
    pub fn said(&self, news: &News, name: impl FnOnce(Fingerprint) -> Fingerprint) -> Vec<Said> {
        said(&self.follower, news, name)
    }

    /// What to change in the request that `messages` is about to become.
    pub fn on_request(
        &mut self,
        messages: Value<'_>,
        context: &Context<'_>,
    ) -> Result<(Vec<Edit>, News)> {
        let Some(news) = self.follow(messages, context)? else {
            return Ok((self.edits_for_other_agent(messages, context), News::default()));
        };
        let new = self.reminder(context.hold);
        Ok((self.edits(messages, context, new.as_ref()), news))
    }

    /// What to change in `messages` so that the agent goes on, or `None` to let it stop.
    pub fn on_stop(
        &mut self,
        messages: Value<'_>,
        context: &Context<'_>,
    ) -> Result<(Option<Vec<Edit>>, News)> {
        let Some(news) = self.follow(messages, context)? else {
            return Ok((None, News::default()));
        };
        let is_continued = |follower: &Follower| follower.log.now.turn.continued;
        if self.policy.settings.enabled && !is_continued(&self.follower) {
            let ending = decide::ending(&self.follower, messages, context);
            let event = decide::stop(&mut self.follower, ending, context.hold, &self.policy);
            event.into_iter().for_each(|event| self.tell(event));
        }
        let goes_on = self.policy.settings.enabled && is_continued(&self.follower);
        Ok((goes_on.then(|| self.edits(messages, context, None)), news))
    }

    /// Sends a stopping agent on with the text of `objection`, if that gives one.
    pub(crate) fn send_on(
        &mut self,
        messages: Value<'_>,
        context: &Context<'_>,
        objection: impl FnOnce() -> Option<String>,
    ) -> Option<Vec<Edit>> {
        let turn = &self.follower.log.now.turn;
        if context.agent != Agent::Main || context.hold || !turn.has_stopped() {
            return None;
        }
        if !turn.continued {
            let Ending { is_called_off, waits } = decide::ending(&self.follower, messages, context);
            let text = (!is_called_off && !waits).then(objection)??;
            let Follower { log, inbox, .. } = &mut self.follower;
            log.ask();
            inbox.deliver(log);
            log.push_entry(Entry::Continue(format!("{}\n{text}\n{}", tag::OPEN, tag::CLOSE)));
            self.revise();
        }
        Some(self.edits(messages, context, None))
    }

    /// The reminder for the request after the step `id`, where the host shows no messages.
    pub(crate) fn on_step(
        &mut self,
        id: Fingerprint,
        from_person: bool,
        hold: bool,
    ) -> Option<String> {
        let tools = u32::from(!from_person);
        self.enter(LoggedMessage { fingerprint: id, from_person, tools, ..Default::default() });
        self.reminder(hold).map(|sent| sent.text.to_string())
    }

    /// The text that sends a stopping agent on, where the host shows no messages.
    pub(crate) fn on_turn_end(&mut self, ending: Ending) -> Option<String> {
        self.enter(LoggedMessage { is_reply: true, ..Default::default() });
        let event = decide::stop(&mut self.follower, ending, false, &self.policy);
        event.into_iter().for_each(|event| self.tell(event));
        self.follower.log.sent().last().map(|sent| sent.text.to_string())
    }

    /// Takes a task call that has its outcome.
    pub(crate) fn take_call(&mut self, call: TaskCall) {
        let Follower { inbox, log, .. } = &mut self.follower;
        if inbox.report(&call, 0, log) && call.writes() {
            self.tell_write(&call.tool, call.unread_reason());
        }
    }

    /// Notes that the next request holds a sub-agent's report.
    pub(crate) fn sub_agent_returned(&mut self) {
        self.follower.notes.awaits_sub_agent = true;
    }

    /// Takes messages that hold tool calls or results, or one bare call.
    pub fn on_tool_call(&mut self, seen: Value<'_>, context: &Context<'_>) -> Result<()> {
        if !seen.is(Kind::Record) {
            Input::argument("messages", seen).list(MAX_MESSAGES, "messages")?;
        }
        if context.agent != Agent::Main || context.lacks(self.follower.writer()) {
            return Ok(());
        }
        self.report(|report| {
            if seen.is(Kind::Record) {
                return report.bare_call(seen);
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
        let (name, options) = (Input::argument("name", name), Input::argument("options", options));
        self.report(|report| report.run_tool(name, input, options))
    }

    /// Takes the list in the host's own store.
    pub fn set_tasks(&mut self, list: Value<'_>) -> Result<()> {
        self.take_list(read_host_list(Input::argument("list", list))?);
        Ok(())
    }

    pub(crate) fn take_list(&mut self, tasks: Vec<Task>) {
        if self.follower.inbox.set_tasks(tasks, &self.follower.log) {
            self.tell_write("", None);
        }
    }

    /// Takes the host's own reminder for the next request.
    pub fn remind(&mut self, text: Value<'_>) -> Result<()> {
        let text = tag::defuse(&Input::argument("text", text).words(MAX_TEXT)?);
        let Follower { log, inbox, .. } = &mut self.follower;
        if inbox.host_texts().any(|same| *same == text) {
            return Ok(());
        }
        if log.now.counters.host_texts.len() + inbox.host_texts().count() >= MAX_HOST_TEXTS {
            return Err(Error::too_large("remind", MAX_HOST_TEXTS, "texts for one request"));
        }
        inbox.push(Entry::Remind(text), log);
        self.revise();
        Ok(())
    }

    /// Notes that the next history which does not go on from the last is a compaction.
    pub fn compacted(&mut self) {
        self.follower.notes.awaits_compaction = true;
        self.revise();
    }

    /// The list as it is now.
    pub fn tasks(&self) -> Vec<Task> {
        self.follower.inbox.preview(&self.follower.log).tasks.list().all().to_vec()
    }

    /// Where the counters stand.
    pub fn standing(&self) -> Standing {
        let Follower { log, inbox, .. } = &self.follower;
        let mut counters = log.counters_with_request(&self.policy);
        let state = inbox.preview(log);
        if state.counters.idle < log.now.counters.idle || inbox.writer().is_some() {
            counters.wrote();
        }
        let due_in = self.policy.due_in(&counters, &state.tasks.list());
        Standing {
            requests: counters.requests,
            idle: counters.idle,
            due_in,
            revision: self.revision,
        }
    }

    /// The events since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Reads what is new in `messages`, unless they are not the main agent's.
    fn follow(&mut self, messages: Value<'_>, context: &Context<'_>) -> Result<Option<News>> {
        Input::argument("messages", messages).list(MAX_MESSAGES, "messages")?;
        let followed = match context.agent {
            Agent::Main => self.follower.follow(messages, context, &self.dialects, &self.policy),
            Agent::Sub | Agent::Summariser => Err("sub-agent"),
        };
        let Ok(mut news) = followed.map_err(|reason| self.tell(Event::new("skipped", reason)))
        else {
            return Ok(None);
        };
        if news.notable {
            self.revise();
        }
        news.events.drain(..).for_each(|event| self.tell(event));
        Ok(Some(news))
    }

    fn enter(&mut self, message: LoggedMessage) {
        let news = self.follower.enter(message, message.fingerprint, &self.policy);
        news.events.into_iter().for_each(|event| self.tell(event));
    }

    /// Decides on the reminder for the request that follows the logged messages.
    fn reminder(&mut self, hold: bool) -> Option<Sent> {
        let Follower { log, inbox, .. } = &mut self.follower;
        let is_new = log.ask() || !self.policy.is_sticky();
        if is_new && (hold || !inbox.is_empty()) {
            inbox.deliver(log);
            if hold && self.policy.is_sticky() {
                log.push_entry(Entry::Hold);
            }
            self.revise();
        }
        let (new, event) = decide::reminder(&mut self.follower.log, hold, &self.policy);
        event.into_iter().filter(|_| is_new).for_each(|event| self.tell(event));
        if !self.policy.is_sticky() {
            self.revise();
        }
        new
    }

    fn edits(&self, messages: Value<'_>, context: &Context<'_>, new: Option<&Sent>) -> Vec<Edit> {
        let placement = self.policy.settings.placement;
        Request { follower: &self.follower, messages, context, placement }.edits(new)
    }

    /// A summariser keeps the earlier reminders, which are part of the cached prefix.
    fn edits_for_other_agent(&self, messages: Value<'_>, context: &Context<'_>) -> Vec<Edit> {
        if context.agent == Agent::Summariser {
            let mut follower = self.follower.clone();
            follower.notes.awaits_compaction = false;
            if follower.follow(messages, context, &self.dialects, &self.policy).is_ok() {
                let placement = self.policy.settings.placement;
                return Request { follower: &follower, messages, context, placement }.edits(None);
            }
        }
        edits::without_hints(messages)
    }

    fn report<T>(&mut self, take: impl FnOnce(&mut Report<'_>) -> Result<T>) -> Result<T> {
        let mut report =
            Report { follower: &mut self.follower, dialects: &self.dialects, writes: Vec::new() };
        let result = take(&mut report)?;
        report.writes.iter().for_each(|call| self.tell_write(&call.tool, call.unread_reason()));
        if !self.follower.inbox.is_empty() || self.follower.notes.awaits_sub_agent {
            self.revise();
        }
        Ok(result)
    }

    fn tell_write(&mut self, tool: &str, reason: Option<&'static str>) {
        let request = self.follower.log.counters_with_request(&self.policy).requests;
        self.tell(Event { reason, ..Event::task_write(tool, request) });
    }

    fn tell(&mut self, event: Event) {
        if matches!(event.kind, "reminder" | "task-write") {
            self.revise();
        }
        let tasks = (self.events.is_some() && event.kind == "task-write").then(|| self.tasks());
        if let Some(events) = &mut self.events {
            events.push(Event { tasks, ..event });
        }
    }

    /// Notes that the snapshot is worth storing again.
    pub(crate) fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }
}
