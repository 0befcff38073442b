//! The list that a host gives to `setTasks`.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::task::{MAX_TEXT, read_id};
use super::{MAX_TASKS, Status, Task};
use crate::error::{Code, Result};
use crate::input::{Input, Text};

#[derive(Deserialize)]
struct Fields {
    subject: Text<MAX_TEXT>,
    status: Status,
}

/// Reads the list whole, or refuses it. A task may be any object that has the three fields.
pub fn read_host_list(list: Input<'_>) -> Result<Vec<Task>> {
    let mut ids = FxHashSet::default();
    let items = list.list(MAX_TASKS, "tasks")?.items(MAX_TASKS).enumerate();
    let tasks = items.map(|(index, item)| {
        let name = format!("list.{index}");
        let refuse = |fault| Code::InvalidInput.error(format!("{name}.id {fault}"));
        let id = read_id(item.get("id")).ok_or_else(|| refuse("must be a string"))?;
        let Fields { subject, status } =
            Input::argument(&name, item).pick(&["subject", "status"])?;
        if !ids.insert(id.clone()) {
            return Err(refuse("is used twice"));
        }
        Ok(Task::new(id, subject.0, status))
    });
    tasks.collect()
}
