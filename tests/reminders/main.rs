//! The reminder core, run natively, one file for each behaviour. A name that starts with a
//! number such as `r12` covers that numbered design case. `tests/js/reminders` covers the boundary.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod cadence;
mod compaction;
mod dialects;
mod format_1;
mod held_back;
mod host_list;
mod host_reminders;
mod moments;
mod on_stop;
mod placement;
mod reported_calls;
mod resuming;
mod rewinding;
mod server_history;
mod sliding_window;
mod snapshots;
mod status;
mod sticky;
mod sub_agents;
mod task_calls;
mod task_tools;
mod wording;
