//! The checks of one conversation that is under way.

use serde::Serialize;

use super::check::{Check, read_checks};
use super::history::{self, Step};
use super::place::Roots;
use super::sighting::{Sighting, actions_at, actions_in, agent_in, stop_in};
use super::watch::{Fact, Occasion, Reaction, Watch};
use super::wording::{self, Way};
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::input::Input;
use crate::reminder::policy::{STOP_TEXT, waits};
use crate::snapshot::checks as stored;
use crate::value::{Kind, MAX_WORD_LENGTH, Value};

/// What the agent is told.
#[derive(Debug, Serialize)]
pub struct Verdict {
    /// The call is not to run, and `text` is its result.
    pub pause: bool,
    /// For the model.
    pub text: String,
    /// The rules at stake.
    pub rules: Vec<String>,
}

/// What the checks say to the hook that is running.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    /// For the agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The rules whose checks have just spoken.
    pub spoke: Vec<String>,
    /// The rules that the agent has just broken in spite of that.
    pub went_ahead: Vec<String>,
}

/// A list of checks, and where they stand.
pub struct Checker {
    checks: Vec<Check>,
    roots: Roots,
    pub(crate) watch: Watch,
    /// The latest results that a history has shown.
    pub(crate) taken: Vec<Fingerprint>,
}

impl Checker {
    /// `roots` are the tops of the project's work trees.
    pub fn new(checks: Value<'_>, roots: &[String]) -> Result<Self> {
        let (checks, roots) = (read_checks(checks)?, Roots::new(roots));
        Ok(Self { checks, roots, watch: Watch::default(), taken: Vec::new() })
    }

    /// Goes on from a `checkpoint`, if there is one.
    pub fn restore(&mut self, checkpoint: Value<'_>) -> Result<()> {
        self.watch = stored::read_watch(checkpoint)?;
        Ok(())
    }

    /// All that a new checker needs to go on from here.
    pub fn checkpoint(&self) -> impl Serialize + use<> {
        stored::write_watch(&self.watch)
    }

    /// What a hook stores for a coding agent's `events`. A call that concerns no check leaves nothing.
    pub fn read(&self, events: Value<'_>) -> impl Serialize + use<> {
        stored::write_facts(events.items(usize::MAX).filter_map(|event| self.fact_in(event)))
    }

    /// Takes the stored `lines`, one for each hook, and answers the last.
    pub fn take(&mut self, lines: Value<'_>) -> Answer {
        let mut answer = Answer::default();
        for line in lines.items(usize::MAX) {
            answer = Answer::default();
            for fact in stored::read_facts(line) {
                let Reaction { told, spoke, overridden } = self.watch.take(&fact, &self.checks);
                let way = match fact {
                    Fact::Call(..) => Way::Pause,
                    Fact::Stop(..) => Way::SendOn,
                    _ => Way::Note,
                };
                answer.verdict = self.verdict(way, &told).or(answer.verdict);
                answer.spoke.extend(self.rules(spoke));
                answer.went_ahead.extend(self.rules(overridden));
            }
        }
        answer
    }

    /// What to do about `{ name, input }` before it runs.
    pub fn check_call(&mut self, call: Value<'_>) -> Result<Option<Verdict>> {
        Input::argument("call.name", call.get("name")).words(u16::MAX.into())?;
        let call =
            Sighting::new(&actions_in(call, &self.roots), Fingerprint::default(), &self.checks);
        if call.matches.is_empty() {
            return Ok(None);
        }
        let mut notes = self.watch.foreseen(&call, &self.checks);
        notes.retain(|it| it.is_edit);
        let paused = self.watch.take(&Fact::Call(call, None), &self.checks).told;
        Ok(self.verdict(Way::Pause, &paused).or_else(|| self.verdict(Way::Note, &notes)))
    }

    /// Learns what ran from the part of a history that is new, or from one bare call.
    pub fn follow(&mut self, seen: Value<'_>) {
        for step in history::new_steps(seen, &mut self.taken) {
            let Step::Ended { name, input, circumstances, failed, was_paused, is_unanswered } =
                step
            else {
                self.next_step();
                continue;
            };
            let actions = actions_at(circumstances, (&name, input), failed, &self.roots);
            let mut call = Sighting::new(&actions, Fingerprint::default(), &self.checks);
            // A call without a result may still come to `check_call`, so it keeps its occasion.
            call.matches.iter_mut().for_each(|it| it.when &= !is_unanswered);
            let is_waiting = self.watch.paused_as(&call).is_some_and(|it| !it.is_read);
            if was_paused && self.watch.paused_as(&call).is_none() {
                self.watch.pause(&call, &self.checks);
            } else if !was_paused && !is_waiting {
                self.watch.take(&Fact::Ran(call), &self.checks);
            }
        }
    }

    /// The model is about to read all results so far.
    pub fn next_step(&mut self) {
        self.watch.take(&Fact::Batch(Fingerprint::default()), &self.checks);
    }

    /// The person has spoken.
    pub fn next_turn(&mut self) {
        self.watch.take(&Fact::Prompt, &self.checks);
    }

    /// The text that sends an agent on which has ended its turn by itself.
    pub fn on_stop(&mut self) -> Option<String> {
        let stop = Sighting::new(&[stop_in(Value::ABSENT)], Fingerprint::default(), &self.checks);
        let told = self.watch.take(&Fact::Stop(stop, false), &self.checks).told;
        self.verdict(Way::SendOn, &told).map(|verdict| verdict.text)
    }

    fn fact_in(&self, event: Value<'_>) -> Option<Fact> {
        let (agent, is) = (agent_in(event), |flag| event.get(flag).is(Kind::True));
        let seen = |actions: &[_]| {
            Some(Sighting::new(actions, agent, &self.checks)).filter(|it| !it.matches.is_empty())
        };
        let reply = || event.get("reply").head(MAX_WORD_LENGTH).map(Fingerprint::of);
        Some(match &*event.word("type") {
            "prompt" => Fact::Prompt,
            "batch" => Fact::Batch(agent),
            "call" => Fact::Call(seen(&actions_in(event, &self.roots))?, reply()),
            "result" if !is("refused") => Fact::Ran(seen(&actions_in(event, &self.roots))?),
            "stop" if is_stop(event) => Fact::Stop(seen(&[stop_in(event)])?, is("again")),
            _ => return None,
        })
    }

    fn verdict(&self, way: Way, told: &[Occasion]) -> Option<Verdict> {
        (!told.is_empty()).then(|| Verdict {
            pause: way == Way::Pause,
            text: wording::text(way, told, &self.checks),
            rules: self.rules(told.iter().map(|it| it.check).collect()),
        })
    }

    fn rules(&self, checks: Vec<usize>) -> Vec<String> {
        checks.iter().filter_map(|at| self.checks.get(*at)).map(|it| it.rule.clone()).collect()
    }
}

/// An agent that waits for the person has not stopped.
pub(super) fn is_stop(event: Value<'_>) -> bool {
    !event.get("agent").exists() && !waits(&event.get("text").tail(STOP_TEXT).unwrap_or_default())
}
