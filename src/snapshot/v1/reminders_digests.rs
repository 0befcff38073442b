//! Replaces the 32-bit digests in format 1's task half with fingerprints.
//!
//! A snapshot does not hold the messages that they were made from, so each is replaced when its
//! message is seen again. Until then it is kept as it is, in later formats too.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::digest::{Digest, is_digest, mix, sampled, whole};
use crate::fingerprint::Fingerprint;
use crate::format::{self, Call, Message, Reading};
use crate::reminder::history::{MAX_MESSAGES, Scanned};
use crate::reminder::log::{Entry, Record};
use crate::reminder::{Saved, Tracker};
use crate::tasks::dialect::Dialects;
use crate::tasks::{CallId, Change, MAX_TASKS, Status, Target, Task, TaskCall, read_list};
use crate::value::{Kind, Value};

/// The part of a snapshot's migration that has to wait until the host shows its messages again.
#[derive(Default)]
pub struct Migration {
    has_digests: bool,
}

impl Migration {
    /// What is left to migrate in `saved`.
    pub fn of(saved: &mut Saved) -> Self {
        Self { has_digests: has_digests(saved) }
    }

    /// Migrates as much of the state of `tracker` as a hook's arguments allow.
    pub fn advance(&mut self, tracker: &mut Tracker, seen: Value<'_>, context: Value<'_>) {
        if !self.has_digests || tracker.is_continued_by(seen) {
            return;
        }
        let mut saved = tracker.save();
        if replace_digests(&mut saved, seen, context, tracker.dialects()) {
            *self = Self::of(&mut saved);
            tracker.restore(saved);
        }
    }
}

fn has_digests(saved: &mut Saved) -> bool {
    saved.records().any(|record| record.messages.iter().any(|it| is_digest(it.fingerprint)))
        || ids_in(saved).into_iter().any(|id| is_digest(*id))
}

/// Replaces the digests of `seen`, which is messages or one bare call. Says whether there were any.
fn replace_digests(
    saved: &mut Saved,
    seen: Value<'_>,
    context: Value<'_>,
    dialects: &Dialects,
) -> bool {
    let mut known = Known::default();
    for message in seen.items(MAX_MESSAGES) {
        known.note_message(&format::read(&Message::new(message)), dialects);
    }
    if seen.is(Kind::Record) {
        let call = Call { id: seen.get("id"), name: seen.word("name"), input: seen.get("input") };
        known.note_call(&call, dialects);
    }
    if let Some(reply) = context.get("serverHistory").head(usize::from(u16::MAX)) {
        known.ids.insert(sampled(&reply, 256).into(), Fingerprint::of(reply));
    }

    let mut replaced = false;
    let mut replace = |old: &mut Fingerprint, new: Option<Fingerprint>| {
        (replaced, *old) = (replaced || new.is_some(), new.unwrap_or(*old));
    };
    for id in ids_in(saved) {
        replace(id, known.ids.get(&id.0).copied());
    }
    for record in saved.records() {
        let mut unused = known.messages.clone();
        for old in record.messages.iter_mut().map(|message| &mut message.fingerprint) {
            let in_order = unused.get_mut(&old.0).and_then(VecDeque::pop_front);
            let any = known.messages.get(&old.0).and_then(VecDeque::back).or(known.ids.get(&old.0));
            replace(old, in_order.or(any.copied()));
        }
    }
    replaced
}

/// Every fingerprint that is not a message's.
fn ids_in(saved: &mut Saved) -> Vec<&mut Fingerprint> {
    fn of_call(id: &mut CallId) -> &mut Fingerprint {
        let (CallId::Given(id) | CallId::Name(id)) = id;
        id
    }
    fn of_entry(entry: &mut Entry) -> Option<&mut Fingerprint> {
        match entry {
            Entry::Call(TaskCall { id, .. })
            | Entry::Reported(TaskCall { id, .. })
            | Entry::Answer(id, _) => Some(of_call(id)),
            _ => None,
        }
    }
    let mut ids: Vec<_> = saved.inbox.iter_mut().filter_map(of_entry).collect();
    ids.extend(&mut saved.notes.follows_reply);
    let records = [&mut saved.record].into_iter().chain(saved.earlier.records());
    for Record { start, entries, .. } in records {
        ids.extend(&mut start.recent_calls);
        ids.extend(start.tasks.waiting.iter_mut().map(|call| of_call(&mut call.id)));
        ids.extend(entries.iter_mut().filter_map(|(_, entry)| of_entry(entry)));
    }
    ids
}

/// The fingerprint that each digest stands for.
#[derive(Default)]
struct Known {
    /// The fingerprints are in order, since format 1 gives some different messages one digest.
    messages: FxHashMap<u64, VecDeque<Fingerprint>>,
    ids: FxHashMap<u64, Fingerprint>,
    has_first: bool,
}

impl Known {
    fn note_message(&mut self, reading: &Reading<'_>, dialects: &Dialects) {
        if !reading.is_turn() {
            return;
        }
        let Scanned { message, .. } = Scanned::new(0, reading, dialects);
        // Format 1 took the compaction item of Responses for an input.
        let was_reply = message.is_reply && !(message.is_summary && message.is_item);
        let mut parts = vec![was_reply.into()];
        parts.extend(reading.calls.iter().flat_map(|call| self.note_call(call, dialects)));
        parts
            .extend(reading.results.iter().map(|it| self.note_id(it.id, &it.name(), it.call_id())));
        let text = if message.tools == 0 { reading.text } else { Value::ABSENT };
        parts.extend((message.tools == 0).then(|| of_text(text, 32)));
        parts.extend(reading.calls.iter().filter_map(|it| Some(of_task_call(it, dialects)?.1)));
        let digest = parts.into_iter().fold(0, mix);
        if std::mem::replace(&mut self.has_first, true) {
            self.messages.entry(digest.into()).or_default().push_back(message.fingerprint);
        } else {
            // The message was the first in format 1 too, or the window has slid to it since.
            let as_first = mix(digest, of_text(text, 65_536));
            self.ids.extend([as_first, digest].map(|it| (it.into(), message.fingerprint)));
        }
    }

    /// Gives what the call adds to its message's digest.
    fn note_call(&mut self, call: &Call<'_>, dialects: &Dialects) -> [Digest; 2] {
        let id = self.note_id(call.id, &call.name, call.call_id());
        if let Some((task_call, change)) = of_task_call(call, dialects) {
            let key = mix(id, change);
            self.ids.extend(task_call.key().map(|new| (key.into(), new)));
        }
        if let CallId::Given(_) = call.call_id() {
            return [id, whole(&call.name)];
        }
        let values = call.input.entries(8).into_iter().map(|(_, value)| value).chain([call.input]);
        let each = values.map(|it| of_text(it, 32) ^ it.number().map_or(0, |number| number as u32));
        [id, each.fold(whole(&call.name), u32::wrapping_add)]
    }

    fn note_id(&mut self, id: Value<'_>, name: &str, new: CallId) -> Digest {
        let digest = match (new, id.number()) {
            (CallId::Name(_), _) => whole(name),
            (_, Some(number)) => number as u32,
            _ => sampled(&id.head(id.len()).unwrap_or_default(), 128),
        };
        self.ids.insert(digest.into(), new.fingerprint());
        digest
    }
}

fn of_text(text: Value<'_>, samples: usize) -> Digest {
    sampled(&text.own_text(text.len()), samples)
}

/// The call as it is read today, and the digest of what format 1 took it to ask for.
fn of_task_call(call: &Call<'_>, dialects: &Dialects) -> Option<(TaskCall, Digest)> {
    let task_call = dialects.read_call(call.call_id(), &call.name, call.input)?;
    let digest = of_change(&released_change(&task_call, call.input)?);
    Some((task_call, digest))
}

fn of_change(change: &Change) -> Digest {
    let of_task = |digest, task: &Task| mix(mix(digest, whole(&task.subject)), task.status as u32);
    let of_target = |it: &Target| if *it == Target::All { 0 } else { whole(it.name()) };
    match change {
        Change::Read => 1,
        Change::Unreadable | Change::Oversized | Change::Begin(_) | Change::Merge(_) => 2,
        Change::Replace(tasks) => tasks.iter().fold(3, of_task),
        Change::Add(tasks) => tasks.iter().fold(4, of_task),
        Change::Update(target, patch) => {
            mix(of_target(target), patch.status.map_or(5, |it| it as u32))
        }
        Change::Remove(target) => mix(of_target(target), 6),
        Change::Toggle(id) => mix(whole(id), 7),
    }
}

/// What the release that wrote format 1 took `call` to ask for, or `None` if it saw no task call.
/// Its mistakes are repeated here, because its digests stem from that reading.
fn released_change(call: &TaskCall, input: Value<'_>) -> Option<Change> {
    input.with_parsed(|input| {
        if call.is_in_script() || (call.dialect == "oh-my-pi" && input.word("op").is_empty()) {
            return None;
        }
        let list = input.any(&["todos", "plan", "todoList", "tasks"]);
        let mut change = match &call.change {
            Change::Merge(_) => read_list(list, &["content", "description"])
                .map_or(Change::Unreadable, Change::Replace),
            change => change.clone(),
        };
        match &mut change {
            Change::Replace(tasks) => list.with_parsed(|list| {
                let items = list.items(MAX_TASKS).filter(|item| item.word("status") != "deleted");
                let misread = tasks.iter_mut().zip(items).filter(|(_, it)| has_newer_status(*it));
                misread.for_each(|(task, _)| task.status = Status::Pending);
            }),
            Change::Add(tasks) if has_newer_status(input) => {
                tasks.iter_mut().for_each(|task| task.status = Status::Pending);
            }
            Change::Update(_, patch) if has_newer_status(input) => patch.status = None,
            _ => {}
        }
        Some(change)
    })
}

fn has_newer_status(holder: Value<'_>) -> bool {
    let word = holder.word("status");
    !word.is_empty() && !Status::is_schema_word(&word)
}
