//! The state of a conversation at one point, and the fold that moves it on.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::cadence::{Cadence, Due};
use super::fact::Fact;
use super::step::Step;
use super::{Mode, Options, wording};
use crate::digest::Digest;
use crate::tasks::Board;

/// Calls are known again this far back, even after their messages are gone.
const RECENT_CALLS: usize = 256;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    pub board: Board,
    pub cadence: Cadence,
    pub turn: Turn,
    pub recent_calls: VecDeque<Digest>,
}

/// Where the exchange stands, which decides whether a provider would take added text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    /// The last message is the model's.
    pub replied: bool,
    pub unanswered_calls: u32,
    pub server_tool_running: bool,
    no_place_for_text: bool,
    held: bool,
    /// A continuation follows the last reply.
    pub continued: bool,
    /// Continuations since the person last wrote.
    pub continuations: u32,
}

impl Turn {
    /// Why nothing new can be added now.
    pub fn obstacle(&self) -> Option<&'static str> {
        (self.held.then_some("hold"))
            .or(self.server_tool_running.then_some("server-tool"))
            .or(self.replied.then_some("assistant-last"))
            .or((self.unanswered_calls > 0).then_some("unanswered-call"))
            .or(self.no_place_for_text.then_some("no-place"))
    }

    /// Starts over where the messages that led here are out of sight.
    pub fn restart(&mut self) {
        *self = Self { continuations: self.continuations, ..Self::default() };
    }
}

impl Progress {
    /// Takes the next message. If it is a reply, gives the reminder of the request that led to it.
    #[inline(always)]
    pub fn step(&mut self, step: Step, options: &Options) -> Option<String> {
        let mut reminder = None;
        let same_reply = step.is_item() && self.turn.replied && !self.turn.continued;
        if step.is_reply() && !same_reply {
            if step.is_counted() && options.mode == Mode::Sticky {
                let added = self.turn.obstacle().is_none().then(|| self.due(options));
                reminder = added.and_then(|due| self.reminder(due, options));
                self.cadence.count_request(added, self.turn.continued);
            }
            self.board.next_reply();
            (self.turn.unanswered_calls, self.turn.server_tool_running) = (0, false);
        }
        let turn = &mut self.turn;
        if step.is_reply() {
            turn.unanswered_calls = turn.unanswered_calls.saturating_add(step.tools.into());
            turn.server_tool_running |= step.is_sealed();
        } else {
            turn.unanswered_calls = turn.unanswered_calls.saturating_sub(step.tools.into());
            turn.no_place_for_text = step.is_sealed();
        }
        if step.is_human() {
            turn.continuations = 0;
        }
        (turn.replied, turn.continued, turn.held) = (step.is_reply(), false, false);
        reminder
    }

    /// Takes a fact.
    pub fn apply(&mut self, fact: &Fact) {
        match fact {
            Fact::Call(call) | Fact::Reported(call) => {
                if call.writes() {
                    self.cadence.wrote();
                }
                if self.recent_calls.len() >= RECENT_CALLS {
                    self.recent_calls.pop_front();
                }
                self.recent_calls.extend(call.key());
                self.board.call(call.clone());
            }
            Fact::Answer(id, outcome) => self.board.answer(*id, outcome),
            Fact::Tasks(tasks) => {
                self.cadence.wrote();
                self.board.set(tasks);
            }
            Fact::Remind(text) => self.cadence.host_texts.push(text.clone()),
            Fact::Continue(_) => {
                self.cadence.settle_debts();
                self.turn.continued = true;
                self.turn.continuations = self.turn.continuations.saturating_add(1);
            }
            Fact::Hold => self.turn.held = true,
        }
    }

    /// What the next request would be given if nothing stood in the way.
    #[inline(always)]
    pub fn due(&self, options: &Options) -> Due {
        let idle = self.cadence.is_due_next(options);
        let compaction = self.cadence.list_lost && options.enabled;
        let is_open = (idle || compaction) && self.board.list().open().next().is_some();
        Due {
            idle: idle && is_open,
            compaction: compaction && is_open,
            host: !self.cadence.host_texts.is_empty(),
        }
    }

    /// The block for what is `due`, if anything is.
    pub fn reminder(&self, due: Due, options: &Options) -> Option<String> {
        (due.host || due.lists_tasks())
            .then(|| wording::reminder(due, &self.board.list(), &self.cadence.host_texts, options))
    }
}
