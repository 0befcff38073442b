//! The memory core, driven by scripted replies. H1 to H13 name faults reported of similar tools;
//! those that need the host's side are in `tests/js/memory`.
#![cfg(not(target_arch = "wasm32"))]

mod accepting;
mod decisions;
mod duplicates;
mod footprint;
mod format_1;
mod objections;
mod pacing;
mod placement;
mod prompts;
mod replies;
mod revisions;
mod secrets;
mod session;
mod summaries;
mod themes;
