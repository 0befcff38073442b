//! Keeps the log in step with the host's history through growth, rewinds, slides and compactions.

use super::Context;
use super::append::{Append, News};
use super::compaction::carry_over;
use super::earlier::{Earlier, Which};
use super::history::{Alignment, Clues, Positions, Relation, Scan};
use super::log::{Entry, Inbox, Record, TaskLog};
use super::policy::{Counters, Policy};
use crate::fingerprint::Fingerprint;
use crate::tasks::dialect::Dialects;
use crate::value::Value;

/// A request that follows one of this many earlier replies is known to be late.
const EARLIER_REPLIES: usize = 8;

#[derive(Clone, Default)]
pub struct Follower {
    pub log: TaskLog,
    pub inbox: Inbox,
    pub positions: Positions,
    earlier: Earlier,
    pub notes: Notes,
}

/// What is remembered of the last requests beside their messages.
#[derive(Clone, Default)]
pub struct Notes {
    /// Where the provider holds the history: the reply that the last request followed.
    pub follows_reply: Option<Fingerprint>,
    /// And those that the requests before it followed.
    pub earlier_replies: Vec<Fingerprint>,
    /// The system messages of the last history that was read whole.
    pub instructions: Fingerprint,
    /// The host has called `compacted()`, and no such history has come yet.
    pub awaits_compaction: bool,
}

/// The task side of a snapshot.
#[derive(Default)]
pub struct Saved {
    pub(crate) rules: u32,
    pub(crate) record: Record,
    /// Used in ephemeral mode, where they do not follow from the record.
    pub(crate) counters: Counters,
    pub(crate) inbox: Vec<Entry>,
    pub(crate) earlier: Earlier,
    pub(crate) notes: Notes,
}

impl Saved {
    /// The current history and the earlier ones.
    pub(crate) fn records(&mut self) -> impl Iterator<Item = &mut Record> {
        [&mut self.record].into_iter().chain(self.earlier.records())
    }
}

/// A history, read and placed.
struct Read<'a> {
    scan: Scan<'a>,
    /// Set if `relation` is to an earlier history, and not to the current one.
    returns_to: Option<Which>,
    relation: Relation,
    instructions: Fingerprint,
}

impl Follower {
    pub fn save(&self, policy: &Policy) -> Saved {
        Saved {
            rules: policy.version(),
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
        let Read { scan, returns_to, relation, instructions } =
            self.read(messages, context, dialects);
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
        self.note_request(context.follows_reply, instructions);
        Ok(news)
    }

    /// Reads only the end of a history that goes on, and all of any other.
    fn read<'a>(
        &self,
        messages: Value<'a>,
        context: &Context<'_>,
        dialects: &Dialects,
    ) -> Read<'a> {
        let (current, notes) = (self.log.messages(), &self.notes);
        let may_go_on = context.follows_reply.is_none() && self.earlier.rewound.is_none();
        if may_go_on
            && let Some((scan, known)) = self.positions.read_end(messages, current, dialects)
        {
            let (relation, instructions) = (Relation::Longer(known), notes.instructions);
            return Read { scan, returns_to: None, relation, instructions };
        }
        let scan = Scan::whole(messages, dialects);
        let (new, instructions) = (scan.messages(), scan.instructions(messages));
        if context.follows_reply.is_some() {
            let follows_same_reply = context.follows_reply == notes.follows_reply;
            let relation = Relation::of_increment(&new, current, follows_same_reply);
            return Read { scan, returns_to: None, relation, instructions };
        }
        let clues = Clues {
            was_compacted: notes.awaits_compaction,
            is_no_rewind: context.compacted,
            has_new_instructions: instructions != notes.instructions,
        };
        let to_current = Relation::of(&new, current, clues);
        let earlier = self.earlier.find(&new, current).filter(|_| !clues.was_compacted);
        let to_earlier =
            earlier.map(|(which, it)| (which, Relation::of(&new, &it.messages, clues)));
        let (returns_to, relation) = match (to_earlier, to_current) {
            // Of two histories that it could be a compaction of, the current one has the newer list.
            (Some((_, Relation::Compacted(_))), Relation::Compacted(it)) if it.head > 0 => {
                (None, to_current)
            }
            (Some((which, relation)), _) => (Some(which), relation),
            (None, _) => (None, to_current),
        };
        Read { scan, returns_to, relation, instructions }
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
                let next = TaskLog::starting(self.log.state_to_carry(policy));
                let old = std::mem::replace(&mut self.log, next).into_record();
                // A client may send the whole history again, as Anthropic's does for each thread.
                if self.notes.follows_reply.is_none() {
                    self.earlier.replaced = Some(old);
                }
                if std::mem::take(&mut self.notes.awaits_compaction) {
                    self.inbox.push(Entry::ListHidden, &self.log);
                    news.tell_history("compaction");
                }
                (append.uncounted, news.notable) = (true, true);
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

    fn note_request(&mut self, follows_reply: Option<Fingerprint>, instructions: Fingerprint) {
        let last = std::mem::replace(&mut self.notes.follows_reply, follows_reply);
        // The default stands for a reply whose id the host does not know.
        if last != follows_reply && follows_reply.is_some() {
            self.notes
                .earlier_replies
                .splice(..0, last.filter(|last| *last != Fingerprint::default()));
            self.notes.earlier_replies.truncate(EARLIER_REPLIES);
        }
        self.notes.instructions = instructions;
    }
}
