//! The choice of format.

use serde::Serialize;

use super::checks::Checks;
use super::frozen::Frozen;
use super::v1::memory_digests::replace_digests;
use super::{v1, v2, v3};
use crate::error::{Code, Result};
use crate::input::{Count, Input};
use crate::memory::conversation::Conversation;
use crate::project::State;
use crate::reminder::Saved;
use crate::value::Value;

/// What a snapshot holds, in any format.
pub struct Contents {
    /// Tasks and reminders.
    pub reminders: Saved,
    /// The summary and the usage.
    pub conversation: Conversation,
    /// Evidence, hints and decisions.
    pub project: State,
    pub(crate) checks: Option<Checks>,
}

/// The snapshot to store.
pub(crate) fn write(
    reminders: &Saved,
    conversation: &Conversation,
    project: &State,
    checks: Option<Checks>,
) -> impl Serialize + use<> {
    let memory =
        v3::Memory { project: Frozen::freeze(project), conversation: Frozen::freeze(conversation) };
    v2::Snapshot {
        version: 3,
        reminders: Frozen::freeze(reminders),
        memory,
        checks,
        _adapter: Default::default(),
    }
}

/// The `stored` snapshot, or else an empty one, with another `project` in it.
pub fn with_project(stored: Value<'_>, project: &State) -> Result<impl Serialize + use<>> {
    let stored = stored.exists().then(|| read(stored)).transpose()?;
    let empty = || (Saved { timing_version: 1, ..Saved::default() }, Conversation::default(), None);
    let (reminders, conversation, checks) =
        stored.map_or_else(empty, |it| (it.reminders, it.conversation, it.checks));
    Ok(write(&reminders, &conversation, project, checks))
}

/// Reads a snapshot of any released format.
pub fn read(snapshot: Value<'_>) -> Result<Contents> {
    // The version comes first: a later format would otherwise be reported as damage.
    let Count::<0>(version) = Input::stored("snapshot.version", snapshot.get("version")).parse()?;
    let snapshot = Input::stored("snapshot", snapshot);
    let mut checks = None;
    let (reminders, (conversation, project)): (Saved, (Conversation, State)) = match version {
        1 => {
            let v1::Snapshot { reminders, memory, .. } = snapshot.parse()?;
            (reminders.into(), memory.into())
        }
        2 => {
            let v2::Snapshot::<v2::memory::Memory> { reminders, memory, .. } = snapshot.parse()?;
            (reminders.thaw(), (memory.conversation.thaw(), memory.project.into()))
        }
        3 => {
            let v2::Snapshot::<v3::Memory> { reminders, memory, checks: stored, .. } =
                snapshot.parse()?;
            checks = stored;
            (reminders.thaw(), (memory.conversation.thaw(), memory.project.thaw()))
        }
        _ => {
            let fault = format!("snapshot.version is {version}, and this release reads 1 to 3");
            return Err(Code::BadSnapshot.error(fault));
        }
    };
    let conversation = Conversation { upgrade: Some(replace_digests), ..conversation };
    let mut contents = Contents { reminders, conversation, project, checks };
    if !contents.reminders.records().all(|record| record.is_sound()) {
        return Err(Code::BadSnapshot.error("snapshot.reminders is damaged: entries out of place"));
    }
    Ok(contents)
}
