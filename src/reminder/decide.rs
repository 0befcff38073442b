//! What one request gets, and whether a stopping agent is sent on.

use super::follow::Follower;
use super::log::{Entry, Sent, TaskLog};
use super::policy::{Policy, Stop};
use super::{Context, Event};
use crate::format::{self, Message};
use crate::value::Value;

/// How many items at the end of a reply are searched for its last words.
const CLOSING_ITEMS: usize = 4;
/// How much of a message is read to decide on a stop, in UTF-16 units.
const STOP_TEXT: usize = 50_000;

/// The reminder for the request being made, and the event for it. In sticky mode this spends
/// nothing: the request is counted when its reply arrives, just as a rebuild counts it.
pub fn reminder(
    log: &mut TaskLog,
    context: &Context<'_>,
    policy: &Policy,
) -> (Option<Sent>, Option<Event>) {
    let is_sticky = policy.is_sticky();
    let message = log.messages().iter().rposition(|it| is_sticky || it.from_person);
    let obstacle = (log.now.turn.obstacle())
        .or((!is_sticky && context.hold).then_some("hold"))
        .or(message.is_none().then_some("no-human-message"));
    let (due, is_continuation) = (log.now.due(policy), log.now.turn.continued);
    let added = obstacle.is_none().then_some(due);
    let text = added.and_then(|due| log.now.reminder(due, policy));
    let event = due.reason().filter(|_| !is_continuation).map(|reason| match &text {
        Some(text) => reminded(reason, text, log),
        None => Event {
            request: next_request(log),
            ..Event::new("reminder-held", obstacle.unwrap_or(reason))
        },
    });
    if !is_sticky {
        log.now.counters.count_request(added, is_continuation);
    }
    let sent =
        |(message, text): (_, String)| Sent { message, text: text.into(), is_continuation: false };
    (message.zip(text).map(sent), event)
}

/// Logs a continuation after the last reply, unless the agent may stop. Gives the event for either.
pub fn stop(
    follower: &mut Follower,
    messages: Value<'_>,
    context: &Context<'_>,
    policy: &Policy,
) -> Option<Event> {
    let Follower { log, inbox, positions, .. } = follower;
    let turns = log.messages().iter().zip(&positions.turns).rev();
    let words = |(_, at): (_, &usize)| {
        format::speech(messages, *at, STOP_TEXT).map(|(_, words)| words).unwrap_or_default()
    };
    let items = turns.clone().take_while(|(it, _)| it.is_reply).take(CLOSING_ITEMS);
    let reply = items.map(words).fold(String::new(), |later, words| words + "\n" + &later);
    let state = inbox.preview(log).into_owned();
    let stop = Stop {
        list: &state.tasks.list(),
        last: positions.turns.last().map(|at| Message::new(messages.at(*at))),
        reply: &reply,
        answered: &turns.clone().find(|(it, _)| !it.is_reply).map(words).unwrap_or_default(),
        prompt: &turns.clone().find(|(it, _)| it.from_person).map(words).unwrap_or_default(),
        has_stopped: state.turn.has_stopped(),
        continuations: state.turn.continuations,
        idle_since_continuation: state.turn.idle_since_continuation,
        aborted: context.aborted,
        hold: context.hold,
    };
    // With nothing open, no reminder is held back.
    stop.list.open().next()?;
    if let Some(reason) = stop.reason_to_allow() {
        return Some(Event::new("reminder-held", reason));
    }
    log.ask();
    inbox.deliver(log);
    let text = policy.continuation(stop.list, &state.counters.host_texts);
    let event = reminded("continuation", &text, log);
    log.push_entry(Entry::Continue(text));
    Some(event)
}

fn reminded(reason: &'static str, text: &str, log: &TaskLog) -> Event {
    Event {
        chars: Some(text.encode_utf16().count() as u32),
        request: next_request(log),
        open: Some(log.now.tasks.list().open().count() as u32),
        ..Event::new("reminder", reason)
    }
}

fn next_request(log: &TaskLog) -> Option<u32> {
    Some(log.now.counters.requests.saturating_add(1))
}
