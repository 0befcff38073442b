//! Where the person spoke in a history, in terms that a restart or a fork leaves the same.

use super::News;
use super::follow::Follower;
use super::log::LoggedMessage;
use crate::fingerprint::Fingerprint;

/// Of a long history that is seen for the first time, only the latest messages count.
const MAX_AT_ONCE: usize = 50;
/// A short reply such as "Done." comes in many conversations, so the message before it counts too.
const CONTEXT_MESSAGES: usize = 2;

/// One message of the person's.
pub struct Said {
    /// Where the message is in the host's array, unless an earlier request brought it.
    pub position: Option<usize>,
    /// The message itself.
    pub message: Fingerprint,
    /// The messages just before this one. Before the first reply, the same as `conversation`.
    pub context: Fingerprint,
    /// The history up to its first reply. While there is none, the same as `message`.
    pub conversation: Fingerprint,
}

/// The person's new messages. Where the provider holds the history, `name` has to give the same
/// fingerprint for all requests of a conversation. It is offered one that stands for this request.
pub fn said(
    follower: &Follower,
    news: &News,
    name: impl FnOnce(Fingerprint) -> Fingerprint,
) -> Vec<Said> {
    let log = follower.log.messages();
    let Some(reply) = follower.notes.follows_reply else { return in_whole_history(log, news) };
    let name = name(reply.join(fingerprint_of(log)));
    in_held_history(follower.last_whole_history(), log, news, reply, name)
}

/// With the first reply, the opening messages come again: many conversations open with the same
/// words, and only the reply tells them apart.
fn in_whole_history(log: &[LoggedMessage], news: &News) -> Vec<Said> {
    let joined = |from: usize, to: usize| fingerprint_of(log.get(from..to).unwrap_or_default());
    let first_reply = log.iter().position(|it| it.is_reply);
    let first_new = log.len().saturating_sub(news.messages as usize);
    let answered = first_reply.filter(|reply| *reply >= first_new).map_or(0, |_| first_new);
    if answered == 0 && news.person_at.is_empty() {
        return Vec::new();
    }
    // What a compaction kept has lost its context, and would pass for another conversation's.
    let start = log.iter().rposition(|it| it.is_summary).map_or(0, |summary| summary + 2);
    let opening = first_reply.map(|reply| (reply, joined(0, reply + 1)));

    let again = (0..answered).map(|index| (index, None));
    let new = latest(news).map(|(index, position)| (*index, Some(*position)));
    let describe = |(index, position): (usize, Option<usize>)| {
        let message = log.get(index).filter(|it| it.from_person && index >= start)?.fingerprint;
        let (context, conversation) = match opening {
            None => (message, message),
            Some((reply, conversation)) if index < reply => (conversation, conversation),
            Some((_, conversation)) => {
                (joined(index.saturating_sub(CONTEXT_MESSAGES), index).and("before"), conversation)
            }
        };
        Some(Said { position, message, context, conversation })
    };
    again.chain(new).filter_map(describe).collect()
}

/// The `log` has only the request that follows `reply`, and must not pass for a new conversation.
/// If the last history that was sent whole had no reply yet, `name` stands in for the first reply.
fn in_held_history(
    last_whole: &[LoggedMessage],
    log: &[LoggedMessage],
    news: &News,
    reply: Fingerprint,
    name: Fingerprint,
) -> Vec<Said> {
    if news.person_at.is_empty() {
        return Vec::new();
    }
    let first_reply = last_whole.iter().position(|it| it.is_reply);
    let (unanswered, conversation) = match first_reply.and_then(|at| last_whole.get(..=at)) {
        Some(opening) => (&[][..], fingerprint_of(opening)),
        None => (last_whole, fingerprint_of(last_whole).join(name)),
    };
    let again = unanswered.iter().filter(|it| it.from_person).map(|it| (it, None, conversation));
    let new = latest(news).filter_map(|(index, position)| {
        Some((log.get(*index)?, Some(*position), conversation.join(reply)))
    });
    let describe = |(message, position, context): (&LoggedMessage, _, _)| Said {
        position,
        message: message.fingerprint,
        context,
        conversation,
    };
    again.chain(new).map(describe).collect()
}

fn latest(news: &News) -> impl Iterator<Item = &(usize, usize)> {
    news.person_at.iter().skip(news.person_at.len().saturating_sub(MAX_AT_ONCE))
}

fn fingerprint_of(messages: &[LoggedMessage]) -> Fingerprint {
    messages.iter().map(|it| it.fingerprint).fold(Fingerprint(0), Fingerprint::join)
}
