//! One conversation of a coding agent, followed fact by fact.

use serde::Serialize;

use super::{Fact, IdleSteps, Step};
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::reminder::policy::Ending;
use crate::reminder::{Event, Tracker};
use crate::snapshot::journal;
use crate::tap::Tap;
use crate::value::Value;

/// The latest events that were taken, so that a second hook which tells of one changes nothing.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub step: Option<Fingerprint>,
    pub compaction: Option<Fingerprint>,
    pub rewind: Option<Fingerprint>,
    /// No step has followed the person's last words yet.
    pub person_spoke: bool,
    /// The person's last words called the job off.
    pub is_called_off: bool,
}

/// What the last hook gets.
#[derive(Debug, Default, Serialize)]
pub struct Answer {
    /// The text for the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reminder: Option<String>,
    /// What fired or was held back.
    pub events: Vec<Event>,
}

/// The state that the facts so far lead to.
pub struct Timeline {
    tap: Tap,
    marks: Marks,
}

impl Timeline {
    /// Takes a tap's `options`, whose snapshot comes from the same `checkpoint`.
    pub fn new(options: Value<'_>, checkpoint: Value<'_>) -> Result<Self> {
        Ok(Self { tap: Tap::new(options)?, marks: journal::read_marks(checkpoint)? })
    }

    /// What to store for `events`.
    pub fn read(&self, events: Value<'_>) -> Result<impl Serialize + use<>> {
        let mut facts = Vec::new();
        for event in events.items(usize::MAX) {
            facts.extend(Fact::read(event, self.tap.tracker.dialects())?);
        }
        Ok(journal::write_facts(&facts))
    }

    /// Takes the stored `lines`, one for each hook, and answers the last.
    pub fn take(&mut self, lines: Value<'_>) -> Answer {
        let mut answer = Answer::default();
        for line in lines.items(usize::MAX) {
            let facts = journal::read_facts(line, self.tap.tracker.dialects());
            let reminder = facts.into_iter().filter_map(|fact| self.take_fact(fact)).last();
            answer = Answer { reminder, events: self.tap.tracker.take_events() };
        }
        answer
    }

    /// All that a new timeline needs to go on from here.
    pub fn checkpoint(&self) -> impl Serialize + use<> {
        journal::write_checkpoint(self.tap.snapshot(), &self.marks)
    }

    fn take_fact(&mut self, fact: Fact) -> Option<String> {
        let (tracker, marks) = (&mut self.tap.tracker, &mut self.marks);
        match fact {
            Fact::Prompt(calls_off) => {
                (marks.person_spoke, marks.is_called_off) = (true, calls_off)
            }
            Fact::TaskCall(call) => tracker.take_call(call),
            Fact::SubAgent => tracker.sub_agent_returned(),
            Fact::List(tasks) => tracker.take_list(tasks),
            Fact::Idle(idle) if marks.step != Some(idle.id) => catch_up(tracker, idle),
            Fact::Compaction(id) if is_new(&mut marks.compaction, id) => tracker.compacted(),
            Fact::Rewind(id, stands) if is_new(&mut marks.rewind, id) => {
                tracker.take_list(Vec::new());
                stands.into_iter().for_each(|call| tracker.take_call(call));
            }
            Fact::Step(Step { id, held }) if is_new(&mut marks.step, id) => {
                return tracker.on_step(id, std::mem::take(&mut marks.person_spoke), held);
            }
            Fact::Stop(waits) => {
                return tracker.on_turn_end(Ending { is_called_off: marks.is_called_off, waits });
            }
            Fact::Idle(_) | Fact::Compaction(_) | Fact::Rewind(..) | Fact::Step(_) => {}
        }
        None
    }
}

fn is_new(last: &mut Option<Fingerprint>, id: Fingerprint) -> bool {
    last.replace(id) != Some(id)
}

/// Counts the steps before `id` that no hook saw.
fn catch_up(tracker: &mut Tracker, IdleSteps { id, steps }: IdleSteps) {
    for unseen in tracker.standing().idle.saturating_add(1)..steps {
        tracker.on_step(id.and(unseen.to_le_bytes()), false, true);
    }
}
