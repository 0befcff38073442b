//! Tasks and changes to them, as format 1 stores them. Format 2 stores them the same way.

use crate::snapshot::frozen::frozen;
use crate::tasks;

frozen! {
    struct Task for tasks::Task {
        id: String,
        subject: String,
        status: Status,
        #[serde(default, skip_serializing_if = "String::is_empty")] description: String,
        #[serde(default, skip_serializing_if = "String::is_empty")] phase: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] blocked_by: Vec<String>,
    };
    enum Status for tasks::Status { Pending, InProgress, Blocked, Completed, Cancelled };

    enum Change for tasks::Change {
        Read,
        Unreadable,
        Oversized,
        Replace(tasks: Vec<Task>),
        Add(tasks: Vec<Task>),
        Update(target: Target, patch: Patch),
        Remove(target: Target),
        Toggle(id: String),
        // Format 1 never wrote these two.
        Begin(tasks: Vec<Task>),
        Merge(items: Vec<Revision>),
    };
    struct Revision for tasks::Revision {
        id: Option<String>,
        subject: Option<String>,
        status: Option<Status>,
        deletes: bool,
    };
    enum Target for tasks::Target { Id(id: String), Phase(phase: String), All };
    struct Patch for tasks::Patch {
        status: Option<Status>,
        subject: Option<String>,
        description: Option<String>,
        waits_for: Vec<String>,
        freed_from: Vec<String>,
        blocks: Vec<String>,
        exclusive: bool,
    };
    enum CallEffect for tasks::CallEffect { Done, Failed, Created(id: String), Listed(tasks: Vec<Task>) };
}
