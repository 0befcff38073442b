//! Where checks stand, as a snapshot and the hooks' journals store it.

use serde::Serialize;

use super::frozen::{Frozen, Hex, frozen};
use crate::checks::{sighting, watch};
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::input::Input;
use crate::value::Value;

frozen! {
    struct Watch for watch::Watch {
        standings: Vec<Standing>,
        paused: Vec<Paused>,
        running: Vec<Sighting>,
        replies: Vec<Hex>,
        was_sent_on: bool,
    };
    struct Standing for watch::Standing {
        check: Hex,
        is_due: bool,
        met: u32,
        has_spoken: bool,
        is_note_unread: bool,
        pauses: u32,
        overrides: u32,
    };
    struct Paused for watch::Paused { call: Hex, agent: Hex, is_read: bool };
    struct Sighting for sighting::Sighting { call: Hex, agent: Hex, matches: Vec<Match> };
    struct Match for sighting::Match {
        check: Hex,
        action: usize,
        is_edit: bool,
        when: bool,
        unless: bool,
        after: bool,
        needs: u32,
    };
    enum Fact for watch::Fact {
        Prompt,
        Call(call: Sighting, reply: Option<Hex>),
        Ran(call: Sighting),
        Batch(agent: Hex),
        Stop(stop: Sighting, again: bool),
    };
}

/// The checks' part of a snapshot: where they stand, and the latest tool results that they saw.
#[derive(Serialize, serde::Deserialize)]
pub struct Checks(Watch, Vec<Hex>);

impl Checks {
    pub fn freeze(watch: &watch::Watch, taken: &[Fingerprint]) -> Self {
        Self(Watch::freeze(watch), taken.iter().map(Hex::freeze).collect())
    }

    pub fn thaw(self) -> (watch::Watch, Vec<Fingerprint>) {
        (self.0.thaw(), self.1.thaw())
    }
}

pub fn write_watch(watch: &watch::Watch) -> impl Serialize + use<> {
    Watch::freeze(watch)
}

pub fn read_watch(stored: Value<'_>) -> Result<watch::Watch> {
    Ok(Input::stored("watch", stored).parse::<Option<Watch>>()?.thaw().unwrap_or_default())
}

pub fn write_facts(facts: impl Iterator<Item = watch::Fact>) -> Vec<Fact> {
    facts.map(|fact| Fact::freeze(&fact)).collect()
}

/// A fact that cannot be read is left out: its line stays, so an error would come at every step.
pub fn read_facts(line: Value<'_>) -> impl Iterator<Item = watch::Fact> {
    let read = |fact| Input::stored("fact", fact).parse::<Fact>().ok();
    line.get("facts").items(usize::MAX).filter_map(read).map(Fact::thaw)
}
