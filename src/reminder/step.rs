//! One message of the conversation, in eight bytes.

use serde::{Deserialize, Serialize};

use crate::digest::{self, Digest};
use crate::format::{Plain, Reading, Role};

/// As in `wasm/skim.js`.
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
        let flags = flag(reading.role != Role::Input, REPLY)
            | flag(reading.role == Role::ReplyItem, ITEM)
            | flag(reading.human, HUMAN)
            | flag(reading.sealed, SEALED);
        let mut step = Self::bare(flags);
        for call in &reading.calls {
            step = step.with_call(call.id.digest(), call.digest());
        }
        for result in &reading.results {
            step = step.with_tool(result.id.digest());
        }
        if step.tools == 0 { step.with(reading.text.digest(TEXT_SAMPLES)) } else { step }
    }

    /// What [`new`](Self::new) makes of the same message.
    pub fn of_plain(plain: Plain<'_>) -> Self {
        match plain {
            Plain::Reply { is_item, calls, text } => {
                let step = Self::bare(REPLY | flag(is_item, ITEM));
                let step = calls.iter().fold(step, |step, [id, tool]| step.with_call(*id, *tool));
                if calls.is_empty() { step.with(text) } else { step }
            }
            Plain::Results(results) => {
                results.iter().fold(Self::bare(0), |step, [id, _]| step.with_tool(*id))
            }
            Plain::Words(text) => Self::bare(HUMAN).with(text),
        }
    }

    fn bare(flags: u8) -> Self {
        Self { mark: digest::mix(0, (flags & REPLY).into()), flags, tools: 0 }
    }

    /// The step with one more thing to be known by.
    pub fn with(self, digest: Digest) -> Self {
        Self { mark: digest::mix(self.mark, digest), ..self }
    }

    fn with_tool(self, id: Digest) -> Self {
        Self { tools: self.tools.wrapping_add(1), ..self.with(id) }
    }

    fn with_call(self, id: Digest, call: Digest) -> Self {
        self.with_tool(id).with(call)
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

fn flag(is_set: bool, flag: u8) -> u8 {
    if is_set { flag } else { 0 }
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
