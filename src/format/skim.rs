//! Many messages read in one go by `wasm/skim.js`, as far as they are plain.

use std::ops::Range;

use crate::digest::Digest;
use crate::value::Value;

const SIDE_BITS: u32 = 3;
const REPLY: u32 = 1;
const REPLY_ITEM: u32 = 2;
const RESULTS: u32 = 3;
const WORDS: u32 = 4;

/// For each message the row `[tools << SIDE_BITS | side, text]`, and then a row for each tool.
pub struct Skim(Vec<u32>);

/// A message that holds only calls, only results or only a text, and is not sealed.
#[derive(Clone, Copy)]
pub enum Plain<'a> {
    /// A reply, or an item of one.
    Reply {
        /// Whether its format spreads a reply over several items.
        is_item: bool,
        /// Digests of each id and tool name. No list rides along on any of them.
        calls: &'a [[Digest; 2]],
        /// A digest of its text, if it has no call.
        text: Digest,
    },
    /// Results, each with a digest of its id first.
    Results(&'a [[Digest; 2]]),
    /// A digest of what a person wrote.
    Words(Digest),
}

impl Skim {
    /// One or more messages from the start of `range`, or `None` where the host does not skim.
    pub fn new(messages: Value<'_>, range: Range<usize>) -> Option<Self> {
        let skim = Self(messages.skim(range));
        let has_message = skim.messages().next().is_some();
        has_message.then_some(skim)
    }

    /// The messages in order. `None` is one that its format has to read.
    pub fn messages(&self) -> impl Iterator<Item = Option<Plain<'_>>> {
        let (mut rows, _) = self.0.as_chunks::<2>();
        std::iter::from_fn(move || {
            let (&[heading, text], after) = rows.split_first()?;
            let tools;
            (tools, rows) = after.split_at_checked((heading >> SIDE_BITS) as usize)?;
            Some(match heading % (1 << SIDE_BITS) {
                REPLY => Some(Plain::Reply { is_item: false, calls: tools, text }),
                REPLY_ITEM => Some(Plain::Reply { is_item: true, calls: tools, text }),
                RESULTS => Some(Plain::Results(tools)),
                WORDS => Some(Plain::Words(text)),
                _ => None,
            })
        })
    }
}
