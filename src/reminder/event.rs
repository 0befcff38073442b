//! What the host's `onEvent` is told about reminders.

use serde::Serialize;

use crate::tasks::Task;

/// Something that fired or was held back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Event {
    /// `reminder`, `reminder-held`, `task-write`, `history` or `skipped`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Why it happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// UTF-16 units added to the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chars: Option<u32>,
    /// The number of the request, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<u32>,
    /// Open tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<u32>,
    /// The tool that wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// On a write, the list as it is now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Vec<Task>>,
}

impl Event {
    pub(super) fn new(kind: &'static str, reason: &'static str) -> Self {
        Self { kind, reason: Some(reason), ..Self::default() }
    }

    pub(super) fn task_write(tool: &str, request: u32) -> Self {
        let tool = (!tool.is_empty()).then(|| tool.to_owned());
        Self { kind: "task-write", request: Some(request), tool, ..Self::default() }
    }
}
