//! What a task call asks for and what its result says, in terms that all dialects share.

use super::task::{read_id, read_ids, read_text};
use super::{Status, Task};
use crate::fingerprint::Fingerprint;
use crate::value::Value;

/// What a call asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Nothing: the call only reads.
    Read,
    /// A write whose arguments cannot be read. The list stays.
    Unreadable,
    /// A write whose arguments are past a limit. The list stays.
    Oversized,
    /// A whole new list.
    Replace(Vec<Task>),
    /// A whole list, if there is none yet.
    Begin(Vec<Task>),
    /// A part of the list. The tasks that it does not name stay.
    Merge(Vec<Revision>),
    /// New tasks. One without an id gets it from the result.
    Add(Vec<Task>),
    /// New values for some fields.
    Update(Target, Patch),
    /// Deletion.
    Remove(Target),
    /// Done becomes not done, and the reverse.
    Toggle(String),
}

/// The tasks that a change is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The one with this id.
    Id(String),
    /// Those of this phase.
    Phase(String),
    /// All of them.
    All,
}

/// The fields that an update sets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    /// The new status.
    pub status: Option<Status>,
    /// The new subject.
    pub subject: Option<String>,
    /// The new description.
    pub description: Option<String>,
    /// Tasks that this one now waits for.
    pub waits_for: Vec<String>,
    /// Tasks that this one no longer waits for.
    pub freed_from: Vec<String>,
    /// Tasks that now wait for this one.
    pub blocks: Vec<String>,
    /// Starting this task puts the one in progress back to pending.
    pub exclusive: bool,
}

/// One item of a merge: a new task, or what changes in a known one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    /// The task's id. Without one, the task is found by its subject.
    pub id: Option<String>,
    /// The new subject.
    pub subject: Option<String>,
    /// The new status.
    pub status: Option<Status>,
    /// The task is deleted.
    pub deletes: bool,
}

/// What a result says about its call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CallEffect {
    /// The result says only that the call ran.
    #[default]
    Done,
    /// The call changed nothing.
    Failed,
    /// The new task has this id.
    Created(String),
    /// This is the whole list now.
    Listed(Vec<Task>),
}

impl Change {
    /// Takes out the descriptions, which no reminder shows.
    pub fn drop_descriptions(&mut self) {
        match self {
            Self::Replace(tasks) | Self::Begin(tasks) | Self::Add(tasks) => {
                tasks.iter_mut().for_each(|task| task.description.clear());
            }
            Self::Update(_, patch) => patch.description = None,
            _ => {}
        }
    }

    /// The creation of one task, as most incremental dialects spell it.
    pub fn create(input: Value<'_>, subject_key: &'static str) -> Option<Self> {
        let status = Status::from_word(&input.word("status")).unwrap_or_default();
        Some(Self::Add(vec![Task {
            description: read_text(input.get("description")).unwrap_or_default(),
            blocked_by: read_ids(input.any(&["blockedBy", "dependencies"])),
            ..Task::new(String::new(), read_text(input.get(subject_key))?, status)
        }]))
    }

    /// The update or deletion of one task, as most incremental dialects spell it.
    pub fn update(input: Value<'_>, id: Value<'_>, subject_key: &'static str) -> Option<Self> {
        let target = Target::Id(read_id(id)?);
        let status = input.word("status");
        if status == "deleted" {
            return Some(Self::Remove(target));
        }
        let patch = Patch {
            status: Status::from_word(&status),
            subject: read_text(input.get(subject_key)),
            description: read_text(input.get("description")),
            waits_for: read_ids(input.any(&["addBlockedBy", "blockedBy", "dependencies"])),
            freed_from: read_ids(input.get("removeBlockedBy")),
            blocks: read_ids(input.get("addBlocks")),
            exclusive: false,
        };
        Some(Self::Update(target, patch))
    }

    /// Whether the change leaves the list as it is.
    pub fn is_void(&self) -> bool {
        matches!(self, Self::Read | Self::Unreadable | Self::Oversized)
    }

    /// The subjects that the change writes.
    pub fn subjects(&self) -> Vec<&str> {
        match self {
            Self::Replace(tasks) | Self::Begin(tasks) | Self::Add(tasks) => {
                tasks.iter().map(|task| &*task.subject).collect()
            }
            Self::Merge(items) => items.iter().filter_map(|it| it.subject.as_deref()).collect(),
            Self::Update(_, patch) => patch.subject.as_deref().into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// A change of status alone.
    pub fn set_status(target: Target, status: Status) -> Self {
        Self::Update(target, Patch { status: Some(status), ..Patch::default() })
    }

    /// The same change in a dialect that allows one task in progress.
    pub fn exclusive(mut self) -> Self {
        if let Self::Update(_, patch) = &mut self {
            patch.exclusive = patch.status == Some(Status::InProgress);
        }
        self
    }

    /// Tells two calls apart where a host reuses call ids or has none.
    pub fn fingerprint(&self) -> Fingerprint {
        let with_task =
            |so_far: Fingerprint, task: &Task| so_far.and(&task.subject).and(task.status.name());
        match self {
            Self::Read => Fingerprint::of("read"),
            Self::Unreadable | Self::Oversized => Fingerprint::of("unreadable"),
            Self::Replace(tasks) => tasks.iter().fold(Fingerprint::of("replace"), with_task),
            Self::Begin(tasks) => tasks.iter().fold(Fingerprint::of("begin"), with_task),
            Self::Merge(items) => items.iter().fold(Fingerprint::of("merge"), |so_far, item| {
                let texts = [&item.id, &item.subject].into_iter().flatten();
                texts.fold(so_far, Fingerprint::and).and(item.status.map_or("", Status::name))
            }),
            Self::Add(tasks) => tasks.iter().fold(Fingerprint::of("add"), with_task),
            Self::Update(target, patch) => {
                Fingerprint::of(target.name()).and(patch.status.map_or("update", Status::name))
            }
            Self::Remove(target) => Fingerprint::of(target.name()).and("remove"),
            Self::Toggle(id) => Fingerprint::of(id).and("toggle"),
        }
    }
}

impl Target {
    /// Whether the change is about `task`.
    pub fn covers(&self, task: &Task) -> bool {
        match self {
            Self::Id(id) => task.id == *id,
            Self::Phase(phase) => task.phase == *phase,
            Self::All => true,
        }
    }

    /// The id or the phase, or `""`.
    pub fn name(&self) -> &str {
        match self {
            Self::Id(name) | Self::Phase(name) => name,
            Self::All => "",
        }
    }
}
