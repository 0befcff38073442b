//! Keeps the log in step with the host's history through growth, rewinds, slides and compactions.

mod append;
mod saved;

use crate::fingerprint::Fingerprint;
use crate::reminder::Context;
use crate::reminder::history::{Alignment, Clues, Positions, Relation, Scan};
use crate::reminder::log::{Entry, Inbox, LoggedMessage, TaskLog};
use crate::reminder::policy::{Counters, Policy};
use crate::tasks::dialect::Dialects;
use crate::value::Value;
pub use append::News;
use append::{Append, carry_over};
use saved::Which;
pub use saved::{Earlier, Notes, Saved};

/// Takes the log from each history to the next.
#[derive(Clone, Default)]
pub struct Follower {
    pub log: TaskLog,
    pub inbox: Inbox,
    pub positions: Positions,
    earlier: Earlier,
    pub notes: Notes,
}

/// A history that has been read, and how it relates to a known one.
struct Located<'a> {
    scan: Scan<'a>,
    /// Set if `relation` is to an earlier history, and not to the current one.
    returns_to: Option<Which>,
    relation: Relation,
    instructions: Fingerprint,
}

impl Follower {
    pub fn save(&self, policy: &Policy) -> Saved {
        Saved {
            timing_version: policy.version(),
            record: self.log.record().clone(),
            counters: self.log.now.counters.clone(),
            inbox: self.inbox.0.clone(),
            earlier: self.earlier.clone(),
            notes: self.notes.clone(),
        }
    }

    pub fn restore(saved: Saved, policy: &Policy) -> Self {
        let Saved { record, counters, inbox, earlier, notes, .. } = saved;
        let mut log = TaskLog::fold(record, policy);
        if !policy.is_sticky() {
            log.now.counters = counters;
        }
        Self { log, inbox: Inbox(inbox), positions: Positions::default(), earlier, notes }
    }

    /// Where the provider holds the history: the last one that the host sent whole, if any.
    pub fn last_whole_history(&self) -> &[LoggedMessage] {
        self.earlier.replaced.as_ref().map_or(&[], |record| &record.messages)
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
        let Located { scan, returns_to, relation, instructions } =
            self.locate(messages, context, dialects);
        if scan.turns.is_empty() {
            return Err("no-messages");
        }
        if context.follows_reply.is_some_and(|reply| self.notes.earlier_replies.contains(&reply)) {
            return Err("late");
        }
        if context.names_tools() {
            let is_stranger =
                matches!(relation, Relation::Compacted(_)) && context.lacks(self.writer());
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
        if let Some(which) = returns_to {
            self.return_to(which, policy);
            if which == Which::Replaced && self.notes.follows_reply.is_none() {
                news.tell_history("rewind");
            }
            news.notable = true;
        }
        self.take(scan, relation, policy, &mut news);
        self.notes.take_request(context.follows_reply, instructions);
        Ok(news)
    }

    /// Finds the place of `messages` among the known histories. Of a history that only grew, just
    /// the end is read.
    fn locate<'a>(
        &self,
        messages: Value<'a>,
        context: &Context<'_>,
        dialects: &Dialects,
    ) -> Located<'a> {
        let (current, notes) = (self.log.messages(), &self.notes);
        let may_go_on = context.follows_reply.is_none() && self.earlier.rewound.is_none();
        if may_go_on
            && let Some((scan, known)) = self.positions.read_end(messages, current, dialects)
        {
            let (relation, instructions) = (Relation::Longer(known), notes.instructions);
            return Located { scan, returns_to: None, relation, instructions };
        }
        let scan = Scan::whole(messages, dialects);
        let (new, instructions) = (scan.messages(), scan.instructions(messages));
        let clues = Clues {
            was_compacted: notes.awaits_compaction,
            is_no_rewind: context.compacted,
            has_new_instructions: instructions != notes.instructions,
        };
        let (returns_to, relation) = match context.follows_reply {
            None => self.closest(&new, clues),
            reply => (None, Relation::of_increment(&new, current, reply == notes.follows_reply)),
        };
        Located { scan, returns_to, relation, instructions }
    }

    fn closest(&self, new: &[LoggedMessage], clues: Clues) -> (Option<Which>, Relation) {
        let current = self.log.messages();
        let to_current = Relation::of(new, current, clues);
        let earlier = self.earlier.find(new, current).filter(|_| !clues.was_compacted);
        let Some((which, earlier)) = earlier else { return (None, to_current) };
        match (Relation::of(new, &earlier.messages, clues), to_current) {
            // Of two histories that it could be a compaction of, the current one has the newer list.
            (Relation::Compacted(_), Relation::Compacted(it)) if it.head > 0 => (None, to_current),
            (to_earlier, _) => (Some(which), to_earlier),
        }
    }

    /// Takes the log to where the new history goes on from, and appends the rest.
    fn take(&mut self, scan: Scan<'_>, relation: Relation, policy: &Policy, news: &mut News) {
        let had_history = !self.log.messages().is_empty();
        let mut append = Append { tells_writes: had_history, ..Append::default() };
        let rewound = self.earlier.rewound.take();
        match relation {
            Relation::Longer(known) => append.known = known,
            Relation::Aligned(Alignment { dropped, shared }) => {
                if dropped > 0 {
                    self.log.slide(dropped, policy);
                    news.tell_history("slide");
                }
                let goes_back = shared < self.log.messages().len();
                if dropped == 0 && shared == scan.turns.len() {
                    self.earlier.rewound = rewound.or(goes_back.then(|| self.log.record().clone()));
                }
                if goes_back {
                    self.log.rewind(shared, policy);
                    news.tell_history("rewind");
                }
                append.known = shared;
            }
            Relation::Increment => {
                self.go_out_of_sight(policy, news);
                append.uncounted = true;
            }
            Relation::Compacted(compaction) => {
                if had_history {
                    news.tell_history("compaction");
                }
                let (logs, turns) = ((&mut self.log, &mut self.inbox), scan.turns);
                self.earlier.keep_replaced(carry_over(compaction, turns, logs, policy, news));
                self.notes.awaits_compaction = false;
                news.notable |= !policy.settings.replays;
                return;
            }
        }
        append.run(scan.turns, (&mut self.log, &mut self.inbox), policy, news);
    }

    /// Logs a message that follows `reply`, for a host that never shows its history.
    pub fn enter(&mut self, message: LoggedMessage, reply: Fingerprint, policy: &Policy) -> News {
        let mut news = News::default();
        self.go_out_of_sight(policy, &mut news);
        self.log.push_message(LoggedMessage { is_uncounted: true, ..message }, policy);
        self.notes.take_request(Some(reply), Fingerprint::default());
        news
    }

    /// Starts an empty log that goes on from the messages so far, which will not be shown again.
    fn go_out_of_sight(&mut self, policy: &Policy, news: &mut News) {
        let mut start = self.log.state_to_carry(policy);
        start.counters.sub_agent_returns = self.notes.awaits_sub_agent;
        let old = std::mem::replace(&mut self.log, TaskLog::starting(start)).into_record();
        // A client may send the whole history again, as Anthropic's does for each thread.
        if self.notes.follows_reply.is_none() {
            self.earlier.replaced = Some(old);
        }
        if std::mem::take(&mut self.notes.awaits_compaction) {
            self.inbox.push(Entry::ListHidden, &self.log);
            news.tell_history("compaction");
        }
        news.notable = true;
    }

    fn return_to(&mut self, which: Which, policy: &Policy) {
        let record = match which {
            Which::Replaced => self.earlier.replaced.take(),
            Which::Rewound => self.earlier.rewound.take(),
        };
        let mut log = TaskLog::fold(record.unwrap_or_default(), policy);
        if !policy.is_sticky() {
            log.now.counters = Counters { list_hidden: false, ..self.log.now.counters.clone() };
        }
        let left = std::mem::replace(&mut self.log, log).into_record();
        match which {
            Which::Replaced => self.earlier = Earlier { replaced: Some(left), rewound: None },
            Which::Rewound => {
                // What the host told us meanwhile went to the late request, and is due again.
                let shared =
                    self.log.record().entries.iter().filter(|(at, _)| *at <= left.messages.len());
                let told = left.entries.into_iter().skip(shared.count()).map(|(_, entry)| entry);
                let told = told.filter(|it| it.is_about_tasks() || matches!(it, Entry::Remind(_)));
                self.inbox.0.splice(..0, told);
            }
        }
    }
}
