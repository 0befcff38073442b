//! The choice of format.

use serde::Serialize;

use super::frozen::Frozen;
use super::{v1, v2};
use crate::error::{Code, Result};
use crate::input::{Count, Input};
use crate::value::Value;
use crate::{memory, reminder};

/// What a snapshot holds, in any format.
pub struct Contents {
    /// Tasks and reminders.
    pub reminders: reminder::Saved,
    /// Hints and the companion.
    pub memory: memory::State,
}

/// The snapshot to store.
pub fn write(reminders: &reminder::Saved, memory: &memory::State) -> impl Serialize + use<> {
    v2::Snapshot {
        version: 2,
        reminders: Frozen::freeze(reminders),
        memory: Frozen::freeze(memory),
        _adapter: Default::default(),
    }
}

/// Reads a snapshot of any released format.
pub fn read(snapshot: Value<'_>) -> Result<Contents> {
    // The version comes first: a later format would otherwise be reported as damage.
    let Count::<0>(version) = Input::stored("snapshot.version", snapshot.get("version")).parse()?;
    let snapshot = Input::stored("snapshot", snapshot);
    let mut contents = match version {
        1 => {
            let v1::Snapshot { reminders, memory, .. } = snapshot.parse()?;
            Contents { reminders: reminders.into(), memory: memory.into() }
        }
        2 => {
            let v2::Snapshot { reminders, memory, .. } = snapshot.parse()?;
            Contents { reminders: reminders.thaw(), memory: memory.thaw() }
        }
        _ => {
            let fault = format!("snapshot.version is {version}, and this release reads 1 and 2");
            return Err(Code::BadSnapshot.error(fault));
        }
    };
    if !contents.reminders.records().all(|record| record.is_sound()) {
        return Err(Code::BadSnapshot.error("snapshot.reminders is damaged: entries out of place"));
    }
    Ok(contents)
}

/// Quotes on their way from a conversation's tap to one that holds the project.
pub fn write_quotes(list: Vec<memory::Quote>) -> impl Serialize {
    v2::memory::Quotes { list: Frozen::freeze(&list) }
}

/// Reads what [`write_quotes`] gave.
pub fn read_quotes(quotes: Value<'_>) -> Result<Vec<memory::Quote>> {
    Ok(Input::stored("quotes", quotes).parse::<v2::memory::Quotes>()?.list.thaw())
}
