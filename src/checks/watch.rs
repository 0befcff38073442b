//! Which actions break a rule, given those before them, and when to say so.

use super::check::{Check, Subject};
use super::sighting::{Match, Sighting};
use crate::fingerprint::Fingerprint;

/// After going ahead this often, the agent hears no more of a check in that conversation.
const MAX_OVERRIDES: u32 = 3;
/// An agent that words its retry anew each time, or whose steps we cannot see, still gets through.
const MAX_PAUSES: u32 = 4;
/// How many calls are remembered as paused and as running, and how many replies.
const MAX_CALLS: usize = 64;

/// What a conversation tells the checks.
#[derive(Clone)]
pub enum Fact {
    Prompt,
    /// A call is about to run. With it, the reply that made it, if that is known.
    Call(Sighting, Option<Fingerprint>),
    /// A call ran.
    Ran(Sighting),
    /// All calls of this agent's reply have ended.
    Batch(Fingerprint),
    /// The agent ends its turn, and whether it has been sent on in this turn already.
    Stop(Sighting, bool),
}

/// Where one check stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Standing {
    pub check: Fingerprint,
    /// Whether the check's `after` has happened since the last occasion.
    pub is_due: bool,
    /// A bit for each need that is met.
    pub met: u32,
    /// Whether the agent was told of a break, and no later occasion has shown if it went ahead.
    pub has_spoken: bool,
    /// Whether the check has put a note after an edit, which the model has yet to read.
    pub is_note_unread: bool,
    pub pauses: u32,
    pub overrides: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Paused {
    pub call: Fingerprint,
    pub agent: Fingerprint,
    /// The model has read our text, so the same call is now a retry.
    pub is_read: bool,
}

/// An action that a check applies to.
#[derive(Clone, Copy)]
pub struct Occasion {
    /// The check's place in the list.
    pub check: usize,
    pub action: usize,
    pub is_edit: bool,
    pub is_break: bool,
    /// A bit for each need that is not met.
    pub missing: u32,
}

/// What came of one fact.
#[derive(Default)]
pub struct Reaction {
    /// The breaks to tell the agent of.
    pub told: Vec<Occasion>,
    /// The checks that speak with this fact. Telling the same break twice counts once.
    pub spoke: Vec<usize>,
    /// The checks that had spoken, and were broken all the same.
    pub overridden: Vec<usize>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Watch {
    pub standings: Vec<Standing>,
    pub paused: Vec<Paused>,
    /// Calls that have begun and not ended. They may meet the needs of a call in the same reply.
    pub running: Vec<Sighting>,
    /// The latest replies that have made a call, of any agent.
    pub replies: Vec<Fingerprint>,
    pub was_sent_on: bool,
}

impl Watch {
    pub fn take(&mut self, fact: &Fact, checks: &[Check]) -> Reaction {
        match fact {
            Fact::Prompt => self.next_turn(checks),
            Fact::Batch(agent) => self.next_reply(*agent),
            Fact::Call(call, reply) => {
                let reply = reply.map(|reply| reply.join(call.agent));
                if let Some(reply) = reply.filter(|it| !self.replies.contains(it)) {
                    keep(&mut self.replies, reply);
                    self.next_reply(call.agent);
                }
                return self.before(call, checks);
            }
            Fact::Ran(call) => return self.after(call, checks),
            Fact::Stop(stop, again) => {
                // A call that still seems to run has failed or was refused, with no hook to say so.
                self.running.clear();
                let told = self.foreseen(stop, checks);
                if told.is_empty() || *again || std::mem::replace(&mut self.was_sent_on, true) {
                    return Reaction {
                        told: Vec::new(),
                        spoke: Vec::new(),
                        ..self.after(stop, checks)
                    };
                }
                return self.speak(told, checks);
            }
        }
        Reaction::default()
    }

    /// Takes a call as done, and gives its occasions.
    pub fn apply(&mut self, call: &Sighting, checks: &[Check]) -> Vec<Occasion> {
        call.matches.iter().filter_map(|it| self.apply_match(it, checks)).collect()
    }

    /// The breaks that a call would bring, one for each check that is not quiet.
    pub fn foreseen(&self, call: &Sighting, checks: &[Check]) -> Vec<Occasion> {
        let mut later = self.clone();
        for sibling in self.running.iter().filter(|it| it.call != call.call) {
            later.apply(sibling, checks);
        }
        let occasions = later.apply(call, checks);
        later.worth_telling(occasions, checks)
    }

    /// Notes that a call was paused, as a history shows to a new process.
    pub fn pause(&mut self, call: &Sighting, checks: &[Check]) -> Reaction {
        let mut told = self.foreseen(call, checks);
        told.retain(|it| !it.is_edit && self.of(it, checks).pauses < MAX_PAUSES);
        if told.is_empty() {
            return Reaction::default();
        }
        told.iter().for_each(|it| self.of(it, checks).pauses += 1);
        if self.paused_as(call).is_some() {
            return Reaction { told, ..Reaction::default() };
        }
        keep(&mut self.paused, Paused { call: call.call, agent: call.agent, is_read: false });
        self.speak(told, checks)
    }

    pub fn paused_as(&self, call: &Sighting) -> Option<&Paused> {
        self.paused.iter().find(|it| (it.call, it.agent) == (call.call, call.agent))
    }

    fn before(&mut self, call: &Sighting, checks: &[Check]) -> Reaction {
        let is_retry = self.paused_as(call).is_some_and(|it| it.is_read);
        let reaction = if is_retry { Reaction::default() } else { self.pause(call, checks) };
        if reaction.told.is_empty() {
            keep(&mut self.running, call.clone());
        }
        reaction
    }

    fn after(&mut self, call: &Sighting, checks: &[Check]) -> Reaction {
        self.paused.retain(|it| it.call != call.call);
        let own = self.running.iter().position(|it| it.call == call.call);
        own.map(|at| self.running.remove(at));
        let occasions = self.apply(call, checks);
        let mut overridden = Vec::new();
        for occasion in &occasions {
            let standing = self.of(occasion, checks);
            if !standing.is_note_unread
                && std::mem::take(&mut standing.has_spoken)
                && occasion.is_break
            {
                standing.overrides += 1;
                overridden.push(occasion.check);
            }
            standing.pauses = 0;
        }
        let notes =
            self.worth_telling(occasions.into_iter().filter(|it| it.is_edit).collect(), checks);
        let fresh =
            notes.iter().filter(|it| !self.of(it, checks).is_note_unread).copied().collect();
        let spoke = self.speak(fresh, checks).spoke;
        notes.iter().for_each(|it| self.of(it, checks).is_note_unread = true);
        Reaction { told: notes, spoke, overridden }
    }

    fn speak(&mut self, told: Vec<Occasion>, checks: &[Check]) -> Reaction {
        told.iter().for_each(|it| self.of(it, checks).has_spoken = true);
        Reaction { spoke: told.iter().map(|it| it.check).collect(), told, overridden: Vec::new() }
    }

    fn worth_telling(&mut self, mut occasions: Vec<Occasion>, checks: &[Check]) -> Vec<Occasion> {
        occasions.retain(|it| it.is_break && self.of(it, checks).overrides < MAX_OVERRIDES);
        occasions.sort_by_key(|it| (it.check, it.is_edit));
        occasions.dedup_by_key(|it| it.check);
        occasions
    }

    fn apply_match(&mut self, found: &Match, checks: &[Check]) -> Option<Occasion> {
        let (index, check) = checks.iter().enumerate().find(|(_, it)| it.key == found.check)?;
        let bits = |only_commands: bool| {
            let needs = check.needs.iter().enumerate();
            let chosen =
                needs.filter(|(_, it)| !only_commands || matches!(it.subject, Subject::Run(_)));
            chosen.fold(0_u32, |bits, (index, _)| bits | 1 << index)
        };
        let standing = self.standing(found.check);
        if found.after {
            standing.is_due = true;
            standing.met &= !bits(true);
        }
        standing.met |= found.needs;
        if !found.when || !(standing.is_due || check.after.is_empty()) {
            return None;
        }
        let missing = bits(false) & !standing.met;
        (standing.is_due, standing.met) = (false, 0);
        let is_break = !found.unless && (missing != 0 || check.needs.is_empty());
        Some(Occasion {
            check: index,
            action: found.action,
            is_edit: found.is_edit,
            is_break,
            missing,
        })
    }

    fn next_reply(&mut self, agent: Fingerprint) {
        self.paused.iter_mut().for_each(|it| it.is_read |= it.agent == agent);
        self.running.retain(|it| it.agent != agent);
        self.standings.iter_mut().for_each(|it| it.is_note_unread = false);
    }

    fn next_turn(&mut self, checks: &[Check]) {
        self.next_reply(Fingerprint::default());
        self.was_sent_on = false;
        self.standings.retain(|it| checks.iter().any(|check| check.key == it.check));
        // A paused call may still be made again in the new turn, which counts as going ahead.
        // An edit in the new turn is no answer to an old note.
        let may_retry = !self.paused.is_empty();
        for standing in &mut self.standings {
            (standing.pauses, standing.has_spoken) = (0, standing.has_spoken && may_retry);
        }
    }

    fn of(&mut self, occasion: &Occasion, checks: &[Check]) -> &mut Standing {
        self.standing(checks.get(occasion.check).map(|it| it.key).unwrap_or_default())
    }

    #[expect(clippy::indexing_slicing, reason = "the place was just found or filled")]
    fn standing(&mut self, check: Fingerprint) -> &mut Standing {
        let at = self.standings.iter().position(|it| it.check == check).unwrap_or_else(|| {
            self.standings.push(Standing { check, ..Standing::default() });
            self.standings.len() - 1
        });
        &mut self.standings[at]
    }
}

fn keep<T>(latest: &mut Vec<T>, item: T) {
    if latest.len() >= MAX_CALLS {
        latest.remove(0);
    }
    latest.push(item);
}
