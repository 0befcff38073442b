//! Format 2. It has 64-bit fingerprints, and names the version of the timing.

pub mod memory;
pub mod reminders;

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Snapshot<Memory> {
    pub version: u32,
    pub reminders: reminders::Reminders,
    pub memory: Memory,
    /// From format 3 on, for a tap that has checks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checks: Option<super::checks::Checks>,
    /// What an adapter notes beside a snapshot in its store.
    #[serde(default, skip_serializing, rename = "adapter")]
    pub _adapter: serde::de::IgnoredAny,
}
