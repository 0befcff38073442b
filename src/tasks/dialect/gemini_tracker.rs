//! Gemini CLI's tracker. Its listings may be filtered, so they are never taken for the whole list.

use super::Dialect;
use crate::tasks::task::read_id;
use crate::tasks::{Change, Patch, Target};
use crate::value::Value;

pub static DIALECT: Dialect = Dialect {
    name: "gemini-tracker",
    tools: &[
        "tracker_create_task",
        "tracker_update_task",
        "tracker_add_dependency",
        "tracker_get_task",
        "tracker_list_tasks",
        "tracker_visualize",
    ],
    call,
    result: |answer| answer.created_after("Created task "),
};

fn call(tool: &str, input: Value<'_>) -> Option<Change> {
    match tool {
        "tracker_create_task" => Change::create(input, "title"),
        "tracker_update_task" => Change::update(input, input.get("id"), "title"),
        "tracker_add_dependency" => {
            let patch =
                Patch { waits_for: vec![read_id(input.get("dependencyId"))?], ..Patch::default() };
            Some(Change::Update(Target::Id(read_id(input.get("taskId"))?), patch))
        }
        _ => Some(Change::Read),
    }
}
