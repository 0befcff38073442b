//! A call of a task tool.

use super::{CallEffect, Change};
use crate::fingerprint::Fingerprint;

/// What ties a result to its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallId {
    /// The host's id.
    Given(Fingerprint),
    /// The tool's name, where the host has no ids: results then come in the order of the calls.
    Name(Fingerprint),
}

impl CallId {
    /// The id that the host has `given` to a call of `tool`, or else what stands in for one.
    pub fn new(given: Option<String>, tool: &str) -> Self {
        given.map_or_else(
            || Self::Name(Fingerprint::of(tool)),
            |id| Self::Given(Fingerprint::of(id)),
        )
    }

    /// The fingerprint, of whichever kind.
    pub fn fingerprint(self) -> Fingerprint {
        let (Self::Given(fingerprint) | Self::Name(fingerprint)) = self;
        fingerprint
    }
}

/// One call of a task tool.
#[derive(Clone, Debug)]
pub struct TaskCall {
    /// The id that the call's result will refer to.
    pub id: CallId,
    /// The tool as it was called. Empty when the list was a parameter of some other tool.
    pub tool: String,
    /// The name of the dialect that reads its result.
    pub dialect: String,
    /// What the call asks for.
    pub change: Change,
    /// What its result said, once there is one.
    pub outcome: Option<CallEffect>,
}

impl TaskCall {
    pub(super) const SCRIPT_DIALECT: &str = "codex-script";

    /// Whether the call resets the idle count, as even a failed write does.
    pub fn writes(&self) -> bool {
        self.change != Change::Read
    }

    /// Why its arguments were not read, for its `task-write` event.
    pub fn unread_reason(&self) -> Option<&'static str> {
        match self.change {
            Change::Oversized => Some("too-large"),
            Change::Unreadable if self.is_in_script() => Some("computed"),
            Change::Unreadable => Some("unreadable"),
            _ => None,
        }
    }

    /// Whether the call was found in a script's code.
    pub fn is_in_script(&self) -> bool {
        self.dialect == Self::SCRIPT_DIALECT
    }

    /// The name of the tool, unless the call failed or left the list as it was.
    pub fn writer(&self) -> Option<&str> {
        (!self.change.is_void() && self.outcome != Some(CallEffect::Failed)).then_some(&self.tool)
    }

    /// Whether the call still waits for a result with this id.
    pub fn awaits(&self, id: CallId) -> bool {
        self.id == id && self.outcome.is_none()
    }

    /// Whether this call is `other` and has no result yet. Calls without ids share one, so this
    /// compares their arguments too.
    pub fn awaits_as(&self, other: &Self) -> bool {
        self.outcome.is_none() && self.same_as(other)
    }

    /// Whether the two are one call, seen twice.
    pub fn same_as(&self, other: &Self) -> bool {
        match (self.id, other.id) {
            // Some providers number calls anew in each reply, so an id alone proves nothing.
            (CallId::Given(one), CallId::Given(another)) => {
                let either_unread = [self, other].iter().any(|it| it.change == Change::Unreadable);
                one == another && (either_unread || self.change == other.change)
            }
            _ => self.dialect == other.dialect && self.change == other.change,
        }
    }

    /// The fingerprint of its id and arguments, if it has an id of its own.
    pub fn key(&self) -> Option<Fingerprint> {
        let CallId::Given(id) = self.id else { return None };
        Some(id.join(self.change.fingerprint()))
    }
}
