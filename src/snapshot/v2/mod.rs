//! Format 2. It has 64-bit fingerprints, and names the version of the rules that it follows.

mod memory;
mod reminders;

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Snapshot {
    pub version: u32,
    pub reminders: reminders::Reminders,
    pub memory: memory::Memory,
}
