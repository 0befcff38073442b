//! Format 1. It knows messages and wordings by 32-bit digests, which only this module computes.

mod digest;
pub(super) mod memory;
pub(super) mod memory_digests;
pub(super) mod reminders;
mod reminders_digests;
pub(super) mod tasks;

pub use reminders_digests::Migration;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(super) struct Snapshot {
    #[serde(rename = "version")]
    _version: u32,
    pub reminders: reminders::Reminders,
    pub memory: memory::Memory,
}
