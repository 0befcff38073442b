//! Follows the host's history through growth, rewinds, slides and compactions.

use serde::{Deserialize, Serialize};

use super::align::Alignment;
use super::cadence::Cadence;
use super::feed::{Feed, News};
use super::inbox::Inbox;
use super::layout::Layout;
use super::ledger::{Ledger, Record};
use super::progress::Progress;
use super::relation::Relation;
use super::scan::Scan;
use super::{Context, Event, Mode, Options};
use crate::digest::Digest;
use crate::tasks::dialect::Dialects;
use crate::value::Value;

#[derive(Default)]
pub struct History {
    pub ledger: Ledger,
    pub inbox: Inbox,
    pub layout: Layout,
    /// The longest history that was replaced. It comes back when a compaction is undone, or was
    /// really a sub-agent that nothing marked as one.
    former: Option<Record>,
    server_cursor: Option<Digest>,
}

/// The task side of a snapshot.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    record: Record,
    /// Used in ephemeral mode, where it does not follow from the record.
    cadence: Cadence,
    inbox: Inbox,
    former: Option<Record>,
    server_cursor: Option<Digest>,
}

impl Saved {
    /// Whether it can have come from a tap.
    pub fn is_sound(&self) -> bool {
        self.record.is_sound() && self.former.as_ref().is_none_or(Record::is_sound)
    }
}

impl History {
    pub fn save(&self) -> Saved {
        Saved {
            record: self.ledger.record().clone(),
            cadence: self.ledger.now().cadence.clone(),
            inbox: self.inbox.clone(),
            former: self.former.clone(),
            server_cursor: self.server_cursor,
        }
    }

    pub fn restore(saved: Saved, options: &Options) -> Self {
        let Saved { record, cadence, inbox, former, server_cursor } = saved;
        let mut ledger = Ledger::restore(record, options);
        if options.mode == Mode::Ephemeral {
            ledger.now_mut().cadence = cadence;
        }
        Self { ledger, inbox, layout: Layout::default(), former, server_cursor }
    }

    /// The tool that wrote the list, or `""`.
    pub fn writer(&self) -> &str {
        self.inbox.writer().unwrap_or(self.ledger.now().board.writer())
    }

    /// Brings the ledger up to `messages`. If they are not ours to follow, nothing changes and
    /// the error says why.
    pub fn follow(
        &mut self,
        messages: Value<'_>,
        context: &Context<'_>,
        dialects: &Dialects,
        options: &Options,
    ) -> Result<News, &'static str> {
        let tail = self.layout.tail(messages, self.ledger.record(), dialects);
        let (scan, relation) = match tail.filter(|_| context.server_cursor.is_none()) {
            Some((scan, known)) => (scan, Relation::Tail(known)),
            None => {
                let scan = Scan::new(messages, 0..messages.len(), dialects);
                if scan.steps.is_empty() {
                    return Err("no-messages");
                }
                let relation = match context.server_cursor {
                    None => Relation::of(&scan, self.ledger.record(), self.former.as_ref()),
                    cursor => Relation::of_increment(
                        &scan,
                        self.ledger.record(),
                        cursor == self.server_cursor,
                    ),
                };
                (scan, relation)
            }
        };
        if context.names_tools() {
            let is_stranger =
                matches!(relation, Relation::Replaced) && context.lacks(self.writer());
            if is_stranger || context.lacks(scan.last_writer().unwrap_or(self.writer())) {
                return Err("tool-missing");
            }
        }
        match relation {
            Relation::Tail(known) => self.layout.extend(&scan, known, self.ledger.record()),
            _ => self.layout = Layout::of(&scan),
        }
        let news = self.absorb(scan, relation, options);
        self.server_cursor = context.server_cursor;
        Ok(news)
    }

    fn absorb(&mut self, scan: Scan<'_>, relation: Relation, options: &Options) -> News {
        let mut news = News::default();
        let mut tell = |reason| news.events.push(Event::new("history", reason));
        let mut feed = Feed::default();
        let had_history = !self.ledger.steps().is_empty();
        match relation {
            Relation::Tail(known) => feed.known = known,
            Relation::Aligned(Alignment { dropped, shared }) => {
                if dropped > 0 {
                    self.ledger.slide(dropped, scan.opening(), options);
                    tell("slide");
                }
                if shared < self.ledger.steps().len() {
                    self.ledger.rewind(shared, options);
                    tell("rewind");
                }
                feed.known = shared;
            }
            Relation::Returned(shared) => {
                let mut ledger = Ledger::restore(self.former.take().unwrap_or_default(), options);
                if options.mode == Mode::Ephemeral {
                    ledger.now_mut().cadence = self.ledger.now().cadence.clone();
                    ledger.now_mut().cadence.list_lost = false;
                }
                if shared < ledger.steps().len() {
                    ledger.rewind(shared, options);
                }
                self.former = Some(std::mem::replace(&mut self.ledger, ledger).into_record());
                if self.server_cursor.is_none() {
                    tell("rewind");
                }
                feed.known = shared;
            }
            Relation::Increment => {
                let next = Ledger::starting(self.carried_over(options), scan.opening());
                let old = std::mem::replace(&mut self.ledger, next);
                // A client may send the whole history again, as Anthropic's does for each thread.
                if self.server_cursor.is_none() {
                    self.former = Some(old.into_record());
                }
                feed.uncounted = true;
            }
            Relation::Replaced => {
                if had_history {
                    tell("compaction");
                }
                feed = self.replace(scan.opening(), options);
            }
        }
        news.notable = !news.events.is_empty() || feed.uncounted;
        feed.tells_writes = had_history;
        feed.run(scan, &mut self.ledger, &mut self.inbox, options, &mut news);
        news
    }

    /// Starts on a history whose first message is new: the first one, or a compaction.
    fn replace(&mut self, opening: Digest, options: &Options) -> Feed {
        let mut origin = self.carried_over(options);
        let is_compaction = !self.ledger.steps().is_empty();
        let list = self.inbox.preview(&self.ledger).board.list().all().len();
        // With nothing to carry, starting afresh gives what any other instance would.
        let carries = is_compaction && (list > 0 || !origin.cadence.host_texts.is_empty());
        if carries {
            origin.cadence.list_lost = true;
        } else if options.mode == Mode::Sticky {
            origin = Progress::default();
        }
        let old =
            std::mem::replace(&mut self.ledger, Ledger::starting(origin, opening)).into_record();
        let mut seen: Vec<Digest> = old.steps().iter().map(|step| step.mark).collect();
        seen.sort_unstable();
        if old.steps().len() > self.former.as_ref().map_or(0, |former| former.steps().len()) {
            self.former = Some(old);
        }
        Feed {
            uncounted: carries || !options.replays,
            seen,
            skips_seen_calls: carries,
            ..Feed::default()
        }
    }

    /// The state to go on from when the messages so far go out of sight.
    fn carried_over(&self, options: &Options) -> Progress {
        let mut progress = self.ledger.now().clone();
        progress.cadence = self.ledger.cadence_with_request(options);
        progress.board.next_reply();
        progress.turn.restart();
        progress
    }
}
