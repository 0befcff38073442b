//! Keeps the log in step with the host's history through growth, rewinds, slides and compactions.

use super::append::{Append, News};
use super::history::{Alignment, Positions, Relation, Scan};
use super::log::{Entry, Inbox, Record, State, TaskLog};
use super::policy::{Counters, Policy};
use super::{Context, Event};
use crate::fingerprint::Fingerprint;
use crate::tasks::dialect::Dialects;
use crate::value::Value;

#[derive(Default)]
pub struct Follower {
    pub log: TaskLog,
    pub inbox: Inbox,
    pub positions: Positions,
    /// The longest history that was replaced. It comes back when a compaction is undone, or was
    /// really a sub-agent that nothing marked as one.
    former: Option<Record>,
    follows_reply: Option<Fingerprint>,
}

/// The task side of a snapshot.
#[derive(Default)]
pub struct Saved {
    pub(crate) rules: u32,
    pub(crate) record: Record,
    /// Used in ephemeral mode, where they do not follow from the record.
    pub(crate) counters: Counters,
    pub(crate) inbox: Vec<Entry>,
    pub(crate) former: Option<Record>,
    pub(crate) follows_reply: Option<Fingerprint>,
}

impl Saved {
    /// Whether it can have come from a tap.
    pub fn is_sound(&self) -> bool {
        self.record.is_sound() && self.former.as_ref().is_none_or(Record::is_sound)
    }
}

impl Follower {
    pub fn save(&self, policy: &Policy) -> Saved {
        Saved {
            rules: policy.version(),
            record: self.log.record().clone(),
            counters: self.log.now.counters.clone(),
            inbox: self.inbox.0.clone(),
            former: self.former.clone(),
            follows_reply: self.follows_reply,
        }
    }

    pub fn restore(saved: Saved, policy: &Policy) -> Self {
        let Saved { record, counters, inbox, former, follows_reply, .. } = saved;
        let mut log = TaskLog::fold(record, policy);
        if !policy.is_sticky() {
            log.now.counters = counters;
        }
        Self { log, inbox: Inbox(inbox), positions: Positions::default(), former, follows_reply }
    }

    /// The tool that wrote the list, or `""`.
    pub fn writer(&self) -> &str {
        self.inbox.writer().unwrap_or(self.log.now.tasks.writer())
    }

    /// Brings the log up to `messages`. If they are not ours to follow, nothing changes and the
    /// error says why.
    pub fn follow(
        &mut self,
        messages: Value<'_>,
        context: &Context<'_>,
        dialects: &Dialects,
        policy: &Policy,
    ) -> Result<News, &'static str> {
        let (scan, relation) = self.read(messages, context, dialects);
        if scan.turns.is_empty() {
            return Err("no-messages");
        }
        if context.names_tools() {
            let is_stranger =
                matches!(relation, Relation::Replaced) && context.lacks(self.writer());
            if is_stranger || context.lacks(scan.last_writer().unwrap_or(self.writer())) {
                return Err("tool-missing");
            }
        }
        match relation {
            Relation::Longer(known) => {
                self.positions.extend(&scan, known, self.log.messages().first())
            }
            _ => self.positions = Positions::of(&scan),
        }
        let mut news = News::default();
        let tells_writes = !self.log.messages().is_empty();
        let append = Append { tells_writes, ..self.prepare(relation, policy, &mut news.events) };
        news.notable = !news.events.is_empty() || append.uncounted;
        append.run(scan.turns, (&mut self.log, &mut self.inbox), policy, &mut news);
        self.follows_reply = context.follows_reply;
        Ok(news)
    }

    /// Reads only the end of a history that goes on, and all of any other.
    fn read<'a>(
        &self,
        messages: Value<'a>,
        context: &Context<'_>,
        dialects: &Dialects,
    ) -> (Scan<'a>, Relation) {
        let current = self.log.messages();
        if context.follows_reply.is_none()
            && let Some((end, known)) = self.positions.read_end(messages, current, dialects)
        {
            return (end, Relation::Longer(known));
        }
        let scan = Scan::whole(messages, dialects);
        let former = self.former.as_ref().map_or([].as_slice(), |former| &former.messages);
        let relation = match context.follows_reply {
            None => Relation::of(&scan.messages(), current, former),
            reply => Relation::of_increment(&scan.messages(), current, reply == self.follows_reply),
        };
        (scan, relation)
    }

    /// Takes the log to where the new history goes on from, and says how to append that.
    fn prepare(&mut self, relation: Relation, policy: &Policy, events: &mut Vec<Event>) -> Append {
        let mut tell = |reason| events.push(Event::new("history", reason));
        let known = match relation {
            Relation::Longer(known) => known,
            Relation::Aligned(Alignment { dropped, shared }) => {
                if dropped > 0 {
                    self.log.slide(dropped, policy);
                    tell("slide");
                }
                if shared < self.log.messages().len() {
                    self.log.rewind(shared, policy);
                    tell("rewind");
                }
                shared
            }
            Relation::Returned(shared) => {
                self.return_to_former(shared, policy);
                if self.follows_reply.is_none() {
                    tell("rewind");
                }
                shared
            }
            Relation::Increment => {
                let old = self.start_over(self.carried_over(policy));
                // A client may send the whole history again, as Anthropic's does for each thread.
                if self.follows_reply.is_none() {
                    self.former = Some(old);
                }
                return Append { uncounted: true, ..Append::default() };
            }
            Relation::Replaced => {
                if !self.log.messages().is_empty() {
                    tell("compaction");
                }
                return self.replace(policy);
            }
        };
        Append { known, ..Append::default() }
    }

    fn return_to_former(&mut self, shared: usize, policy: &Policy) {
        let mut log = TaskLog::fold(self.former.take().unwrap_or_default(), policy);
        if !policy.is_sticky() {
            log.now.counters = Counters { list_hidden: false, ..self.log.now.counters.clone() };
        }
        if shared < log.messages().len() {
            log.rewind(shared, policy);
        }
        self.former = Some(std::mem::replace(&mut self.log, log).into_record());
    }

    /// Starts on a history whose first message is new: the first one, or a compaction.
    fn replace(&mut self, policy: &Policy) -> Append {
        let mut start = self.carried_over(policy);
        let has_tasks = !self.inbox.preview(&self.log).tasks.list().all().is_empty();
        // With nothing to carry, starting afresh gives what any other instance would.
        let carries =
            !self.log.messages().is_empty() && (has_tasks || !start.counters.host_texts.is_empty());
        if carries {
            start.counters.list_hidden = true;
        } else if policy.is_sticky() {
            start = State::default();
        }
        let old = self.start_over(start);
        let seen = old.messages.iter().map(|message| message.fingerprint).collect();
        if old.messages.len() > self.former.as_ref().map_or(0, |former| former.messages.len()) {
            self.former = Some(old);
        }
        let uncounted = carries || !policy.settings.replays;
        Append { uncounted, seen, skips_seen_calls: carries, ..Append::default() }
    }

    /// Gives the record so far, and goes on with an empty one.
    fn start_over(&mut self, start: State) -> Record {
        std::mem::replace(&mut self.log, TaskLog::starting(start)).into_record()
    }

    /// The state to go on from when the messages so far go out of sight.
    fn carried_over(&self, policy: &Policy) -> State {
        let mut state = self.log.now.clone();
        state.counters = self.log.counters_with_request(policy);
        state.tasks.next_reply();
        state.turn.restart();
        state
    }
}
