//! Reads a history, and finds its place among the known ones. Nothing changes here.

use super::earlier::Which;
use super::{Earlier, Notes};
use crate::fingerprint::Fingerprint;
use crate::reminder::Context;
use crate::reminder::history::{Clues, Positions, Relation, Scan};
use crate::reminder::log::{LoggedMessage, TaskLog};
use crate::tasks::dialect::Dialects;
use crate::value::Value;

/// What a history is compared with.
pub struct Known<'a> {
    pub log: &'a TaskLog,
    pub positions: &'a Positions,
    pub earlier: &'a Earlier,
    pub notes: &'a Notes,
}

pub struct Located<'a> {
    pub scan: Scan<'a>,
    /// Set if `relation` is to an earlier history, and not to the current one.
    pub returns_to: Option<Which>,
    pub relation: Relation,
    pub instructions: Fingerprint,
}

impl Known<'_> {
    /// Reads only the end of a history that goes on, and all of any other.
    pub fn locate<'a>(
        &self,
        messages: Value<'a>,
        context: &Context<'_>,
        dialects: &Dialects,
    ) -> Located<'a> {
        let (current, notes) = (self.log.messages(), self.notes);
        let may_go_on = context.follows_reply.is_none() && self.earlier.rewound.is_none();
        if may_go_on
            && let Some((scan, known)) = self.positions.read_end(messages, current, dialects)
        {
            let (relation, instructions) = (Relation::Longer(known), notes.instructions);
            return Located { scan, returns_to: None, relation, instructions };
        }
        let scan = Scan::whole(messages, dialects);
        let (new, instructions) = (scan.messages(), scan.instructions(messages));
        let clues = Clues {
            was_compacted: notes.awaits_compaction,
            is_no_rewind: context.compacted,
            has_new_instructions: instructions != notes.instructions,
        };
        let (returns_to, relation) = match context.follows_reply {
            None => self.closest(&new, clues),
            reply => (None, Relation::of_increment(&new, current, reply == notes.follows_reply)),
        };
        Located { scan, returns_to, relation, instructions }
    }

    fn closest(&self, new: &[LoggedMessage], clues: Clues) -> (Option<Which>, Relation) {
        let current = self.log.messages();
        let to_current = Relation::of(new, current, clues);
        let earlier = self.earlier.find(new, current).filter(|_| !clues.was_compacted);
        let Some((which, earlier)) = earlier else { return (None, to_current) };
        match (Relation::of(new, &earlier.messages, clues), to_current) {
            // Of two histories that it could be a compaction of, the current one has the newer list.
            (Relation::Compacted(_), Relation::Compacted(it)) if it.head > 0 => (None, to_current),
            (to_earlier, _) => (Some(which), to_earlier),
        }
    }
}
