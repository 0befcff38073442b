//! What one request gets, and whether a stopping agent is sent on.

use super::follow::Follower;
use super::log::{Entry, Sent, TaskLog};
use super::policy::{Ending, Policy, STOP_TEXT, Stop, calls_off, marks_interruption, waits};
use super::{Context, Event};
use crate::format;
use crate::value::Value;

/// How many items at the end of a reply are searched for its last words.
const CLOSING_ITEMS: usize = 4;

/// The reminder for the request being made, and the event for it. In sticky mode no counter moves
/// here: the request is counted when its reply arrives, as it is in a rebuild from the history.
pub fn reminder(log: &mut TaskLog, hold: bool, policy: &Policy) -> (Option<Sent>, Option<Event>) {
    let is_sticky = policy.is_sticky();
    let message = log.messages().iter().rposition(|it| is_sticky || it.from_person);
    let obstacle = (log.now.turn.obstacle())
        .or((!is_sticky && hold).then_some("hold"))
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

/// What the words at the end of `messages` say.
pub fn ending(follower: &Follower, messages: Value<'_>, context: &Context<'_>) -> Ending {
    let Follower { log, positions, .. } = follower;
    let turns = log.messages().iter().zip(&positions.turns).rev();
    let words = |(_, at): (_, &usize)| {
        format::speech(messages, *at, STOP_TEXT).map(|(_, words)| words).unwrap_or_default()
    };
    let items = turns.clone().take_while(|(it, _)| it.is_reply).take(CLOSING_ITEMS);
    let reply = items.map(words).fold(String::new(), |later, words| words + "\n" + &later);
    let answered = turns.clone().find(|(it, _)| !it.is_reply).map(words).unwrap_or_default();
    let prompt = turns.clone().find(|(it, _)| it.from_person).map(words).unwrap_or_default();
    let stop_reason = positions.turns.last().map(|at| messages.at(*at).word("stopReason"));
    let was_cut = context.aborted || matches!(stop_reason.as_deref(), Some("aborted" | "error"));
    Ending {
        is_called_off: was_cut || calls_off(&prompt) || marks_interruption(&answered),
        waits: waits(&reply),
    }
}

/// Logs a continuation after the last reply, unless the agent may stop. Gives the event for either.
pub fn stop(follower: &mut Follower, ending: Ending, hold: bool, policy: &Policy) -> Option<Event> {
    let Follower { log, inbox, .. } = follower;
    let state = inbox.preview(log).into_owned();
    let stop = Stop {
        list: &state.tasks.list(),
        ending,
        has_stopped: state.turn.has_stopped(),
        continuations: state.turn.continuations,
        idle_since_continuation: state.turn.idle_since_continuation,
        hold,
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
