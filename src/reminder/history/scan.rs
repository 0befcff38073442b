//! Reads the host's messages, keeping only what the log needs. A history that only grew is read
//! from its last known messages on.

use super::OVERLAP;
use crate::fingerprint::Fingerprint;
use crate::format::{self, Call, Message, Reading, Role, ToolResult};
use crate::reminder::log::LoggedMessage;
use crate::tasks::dialect::{Dialects, read_result};
use crate::tasks::{CallEffect, CallId, TaskCall, read_id};
use crate::value::Value;

/// The longest history.
pub const MAX_MESSAGES: usize = 1_000_000;
/// How much of each end of a text is compared. Summaries look alike, and may differ only deep inside.
const TEXT_REACH: usize = 32_768;
/// How much of each end of a call's argument is compared, and how many arguments are.
const ARGUMENT_REACH: usize = 64;
const MAX_ARGUMENTS: usize = 8;

/// What was read from one turn of the conversation.
pub struct Scanned<'a> {
    /// Where the turn is in the host's array.
    pub position: usize,
    pub message: LoggedMessage,
    pub task_calls: Vec<TaskCall>,
    pub results: Vec<(CallId, ToolResult<'a>)>,
}

impl<'a> Scanned<'a> {
    /// A message is known by its side, its call ids and its words: never by object identity, cache
    /// marks or tool output, all of which hosts change.
    pub fn new(position: usize, reading: &Reading<'a>, dialects: &Dialects) -> Self {
        let is_reply = reading.role != Role::Input;
        let side = Fingerprint(is_reply.into());
        let (mut fingerprint, mut task_calls) = (side, Vec::new());
        let mut has_unique_id = false;
        for (index, call) in reading.calls.iter().enumerate() {
            let given = read_id(call.id);
            has_unique_id |= index == 0 && given.as_deref().is_some_and(is_unique);
            let id = CallId::new(given, &call.name);
            fingerprint = fingerprint.join(id.fingerprint()).and(&*call.name);
            if !has_unique_id {
                fingerprint = fingerprint.join(arguments_of(call));
            }
            if let Some(call) = dialects.read_call(id, &call.name, call.input) {
                fingerprint = fingerprint.join(call.change.fingerprint());
                task_calls.push(call);
            }
        }
        let results: Vec<_> = reading.results.iter().map(|it| (it.call_id(), *it)).collect();
        let result_ids = results.iter().map(|(id, _)| id.fingerprint());
        let tools = (reading.calls.len() + results.len()) as u32;
        let by_words = || {
            let texts = [&reading.text].into_iter().chain(&reading.more_texts);
            texts.map(|text| text.fingerprint(TEXT_REACH)).fold(side, Fingerprint::join)
        };
        let has_both = is_reply && tools > 0 && reading.text.own_length() > 0;
        let message = LoggedMessage {
            fingerprint: if tools == 0 {
                by_words()
            } else {
                result_ids.fold(fingerprint, Fingerprint::join)
            },
            without_calls: has_both.then(by_words),
            // A reply of `useChat` holds the results of its own calls.
            tools: reading.calls.len().abs_diff(results.len()) as u32,
            has_unique_id,
            is_reply,
            is_item: reading.role == Role::ReplyItem,
            from_person: reading.from_person,
            calls_sub_agent: reading
                .calls
                .iter()
                .any(|it| dialects.is_sub_agent(&it.name, it.input)),
            blocks_text: reading.blocks_text,
            is_summary: reading.is_summary,
            ..LoggedMessage::default()
        };
        Self { position, message, task_calls, results }
    }
}

/// Whether the id of a reply's first call tells that reply from any other. Some servers number the
/// calls anew in each reply, from 0 or 1, and some give all the same short id.
pub fn is_unique(id: &str) -> bool {
    let is_long = id.len() >= 16;
    let digits = id.bytes().rev().take_while(u8::is_ascii_digit).count();
    let (stem, number) = id.as_bytes().split_at(id.len() - digits);
    match number {
        [] => is_long,
        [b'0' | b'1'] => is_long && stem.last().is_some_and(u8::is_ascii_alphanumeric),
        _ => true,
    }
}

/// A fingerprint of some of a call's arguments, which tells calls apart that have no unique id.
fn arguments_of(call: &Call<'_>) -> Fingerprint {
    let fields = call.input.entries(MAX_ARGUMENTS).into_iter().map(|(_, value)| value);
    let each = fields.chain([call.input]).map(|value| {
        value.fingerprint(ARGUMENT_REACH).and(value.number().unwrap_or_default().to_le_bytes()).0
    });
    // A sum, because stores reorder keys.
    Fingerprint(each.fold(0, u64::wrapping_add))
}

/// What was read from some of the host's messages.
#[derive(Default)]
pub struct Scan<'a> {
    pub turns: Vec<Scanned<'a>>,
    /// Where the messages are that are not turns, such as system messages.
    pub others: Vec<usize>,
    /// Where our hint messages are.
    pub hints: Vec<usize>,
}

impl<'a> Scan<'a> {
    /// Reads the messages at `positions`.
    pub fn new(
        messages: Value<'a>,
        positions: impl Iterator<Item = usize>,
        dialects: &Dialects,
    ) -> Self {
        let mut scan = Self::default();
        for position in positions {
            let reading = format::read(&Message::new(messages.at(position)));
            if reading.is_turn() {
                scan.turns.push(Scanned::new(position, &reading, dialects));
            } else {
                scan.others.push(position);
                scan.hints.extend((reading.role == Role::Hint).then_some(position));
            }
        }
        scan
    }

    /// Reads every message.
    pub fn whole(messages: Value<'a>, dialects: &Dialects) -> Self {
        Self::new(messages, 0..messages.len(), dialects)
    }

    /// What the log would keep of each turn.
    pub fn messages(&self) -> Vec<LoggedMessage> {
        self.turns.iter().map(|turn| turn.message).collect()
    }

    /// The fingerprint of the system messages before the first turn of a whole history.
    pub fn instructions(&self, messages: Value<'_>) -> Fingerprint {
        let first_turn = self.turns.first().map_or(0, |turn| turn.position);
        let texts = (0..first_turn).flat_map(|at| {
            let message = Message::new(messages.at(at));
            message.parts.into_iter().map(|part| part.value.get("text")).chain([message.content])
        });
        texts
            .map(|text| text.fingerprint(TEXT_REACH))
            .fold(Fingerprint::default(), Fingerprint::join)
    }

    /// The tool behind the last write that went through. A model may call one that does not exist.
    pub fn last_writer(&self) -> Option<&str> {
        self.turns.iter().enumerate().rev().find_map(|(index, turn)| {
            turn.task_calls.iter().rev().find_map(|call| {
                let mut later = self.turns.iter().skip(index + 1).flat_map(|turn| &turn.results);
                let result = later.find(|(id, _)| *id == call.id);
                let outcome = result.map(|(_, result)| read_result(call, &result.output()));
                call.writer().filter(|_| outcome != Some(CallEffect::Failed))
            })
        })
    }
}

/// Where the logged messages are in the host's array, which lets a request read only its new end.
/// A snapshot does not hold the positions: the first request after a restore finds them anew.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// The position of each logged message.
    pub turns: Vec<usize>,
    pub hints: Vec<usize>,
    /// The positions of all messages that are not turns, hints included.
    others: Vec<usize>,
    /// The position of a later message that equals the first, such as "continue". If a window
    /// slides to such a message, its start looks unchanged, and only this position shows the slide.
    repeat: Option<usize>,
}

impl Positions {
    /// Reads the end of `messages` if they go on from `known`. Gives that scan, and how many of its
    /// turns are known already.
    pub fn read_end<'a>(
        &self,
        messages: Value<'a>,
        known: &[LoggedMessage],
        dialects: &Dialects,
    ) -> Option<(Scan<'a>, usize)> {
        let from = known.len().saturating_sub(OVERLAP);
        let (first, start) = (known.first()?, *self.turns.get(from)?);
        // Messages that are not turns are read again, as turns may have shifted between them.
        let others = self.others.iter().copied().take_while(|at| *at < start);
        let firsts = || self.turns.first().copied().into_iter().chain(self.repeat);
        let head = Scan::new(messages, others.chain(firsts()), dialects);
        let same_head = head.turns.iter().map(|turn| turn.position).eq(firsts())
            && head.turns.iter().all(|turn| turn.message.is(first))
            && self.hints.iter().take_while(|at| **at < start).eq(&head.hints);
        if !same_head {
            return None;
        }
        let end = Scan::new(messages, start..messages.len(), dialects);
        let overlap = known.iter().zip(&self.turns).skip(from);
        let in_place = overlap
            .zip(&end.turns)
            .filter(|((old, position), new)| old.is(&new.message) && **position == new.position);
        (in_place.count() == known.len() - from).then_some((end, known.len() - from))
    }

    /// Adds the turns of `scan` after its first `known`. `first` is the history's first message.
    pub fn extend(&mut self, scan: &Scan<'_>, known: usize, first: Option<&LoggedMessage>) {
        let start = scan.turns.first().map_or(0, |turn| turn.position);
        for (old, new) in [(&mut self.hints, &scan.hints), (&mut self.others, &scan.others)] {
            old.truncate(old.partition_point(|at| *at < start));
            old.extend(new);
        }
        for turn in scan.turns.iter().skip(known) {
            let is_repeat = !self.turns.is_empty() && first.is_some_and(|it| it.is(&turn.message));
            self.repeat = self.repeat.or(is_repeat.then_some(turn.position));
            self.turns.push(turn.position);
        }
    }

    /// The positions in a whole history.
    pub fn of(scan: &Scan<'_>) -> Self {
        let mut positions = Self::default();
        positions.extend(scan, 0, scan.turns.first().map(|turn| &turn.message));
        positions
    }
}
