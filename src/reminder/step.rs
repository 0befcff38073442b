//! One message of the conversation, in eight bytes.

use serde::{Deserialize, Serialize};

use crate::digest::{self, Digest};
use crate::format::{Reading, Role};

const TEXT_SAMPLES: usize = 32;

const REPLY: u8 = 1;
const ITEM: u8 = 1 << 1;
const HUMAN: u8 = 1 << 2;
const SEALED: u8 = 1 << 3;
const UNCOUNTED: u8 = 1 << 4;

/// What is kept of a message. A snapshot holds it as one number that JSON keeps exact.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct Step {
    /// What it is known again by: never object identity, cache marks or tool output, all of
    /// which hosts change.
    pub mark: Digest,
    flags: u8,
    /// The calls of a reply, or the results of an input.
    pub tools: u16,
}

impl Step {
    pub fn new(reading: &Reading<'_>) -> Self {
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let side =
            flag(reading.role != Role::Input, REPLY) | flag(reading.role == Role::ReplyItem, ITEM);
        let mut mark = digest::mix(0, (side & REPLY).into());
        for call in &reading.calls {
            mark = digest::mix(digest::mix(mark, call.id.digest()), call.digest());
        }
        for result in &reading.results {
            mark = digest::mix(mark, result.id.digest());
        }
        let tools = reading.calls.len() + reading.results.len();
        if tools == 0 {
            mark = digest::mix(mark, reading.text.digest(TEXT_SAMPLES));
        }
        let flags = side | flag(reading.human, HUMAN) | flag(reading.sealed, SEALED);
        Self { mark, flags, tools: tools as u16 }
    }

    pub fn is_reply(self) -> bool {
        self.flags & REPLY != 0
    }

    /// Whether it belongs to the reply before it, if there is one.
    pub fn is_item(self) -> bool {
        self.flags & ITEM != 0
    }

    pub fn is_human(self) -> bool {
        self.flags & HUMAN != 0
    }

    pub fn is_sealed(self) -> bool {
        self.flags & SEALED != 0
    }

    /// Whether the request before it is ours to count and to add to.
    pub fn is_counted(self) -> bool {
        self.flags & UNCOUNTED == 0
    }

    pub fn uncounted(self) -> Self {
        Self { flags: self.flags | UNCOUNTED, ..self }
    }
}

impl From<Step> for u64 {
    fn from(step: Step) -> Self {
        u64::from(step.mark) | u64::from(step.flags) << 32 | u64::from(step.tools) << 40
    }
}

impl From<u64> for Step {
    fn from(bits: u64) -> Self {
        Self { mark: bits as u32, flags: (bits >> 32) as u8, tools: (bits >> 40) as u16 }
    }
}
