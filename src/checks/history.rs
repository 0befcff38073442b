//! The calls that have ended in a host's messages since they were last seen.

use super::wording::PAUSED;
use crate::fingerprint::Fingerprint;
use crate::format::{self, Call, Message, Reading, ToolResult};
use crate::reminder::history::is_unique;
use crate::tasks::{CallId, ToolOutput, read_id};
use crate::value::{Kind, MAX_WORD_LENGTH, Value};

/// How many results are remembered, so that a history which repeats them counts each once.
const REMEMBERED: usize = 128;
/// How many messages before a known result may hold the calls of its siblings.
const SIBLINGS: usize = 32;

pub enum Step<'a> {
    /// The model replied, so it has read the results before.
    Reply,
    Ended {
        name: String,
        input: Value<'a>,
        circumstances: Value<'a>,
        failed: bool,
        was_paused: bool,
        /// Whether the call came with no result, as when a host reports it before it runs.
        is_unanswered: bool,
    },
}

/// `seen` is a history, a part of one, or a bare call. What it brings is added to `taken`.
pub fn new_steps<'a>(seen: Value<'a>, taken: &mut Vec<Fingerprint>) -> Vec<Step<'a>> {
    let steps =
        if seen.is(Kind::Record) { of_bare_call(seen, taken) } else { of_messages(seen, taken) };
    taken.drain(..taken.len().saturating_sub(REMEMBERED));
    steps
}

/// The key of a call that the host reported, until the same call shows up in its history.
fn as_reported(id: CallId) -> Fingerprint {
    id.fingerprint().and("reported")
}

fn of_bare_call<'a>(call: Value<'a>, taken: &mut Vec<Fingerprint>) -> Vec<Step<'a>> {
    let output = ToolOutput::new(call.get("output"), call.get("isError").is(Kind::True));
    let id = read_id(call.get("id")).filter(|_| output.content.exists() || output.is_error);
    taken.extend(id.map(|id| as_reported(CallId::new(Some(id), ""))));
    let name = call.get("name").head(MAX_WORD_LENGTH).unwrap_or_default();
    vec![ended(name, call.get("input"), call, &output)]
}

fn of_messages<'a>(messages: Value<'a>, taken: &mut Vec<Fingerprint>) -> Vec<Step<'a>> {
    let mut readings: Vec<(usize, Reading<'a>)> = Vec::new();
    let mut known_at = None;
    for position in (0..messages.len()).rev() {
        if known_at.is_some_and(|known| position + SIBLINGS < known) {
            break;
        }
        let reading = format::read(&Message::new(messages.at(position)));
        let is_known = reading.results.iter().any(|it| taken.contains(&key_of(it, position)));
        known_at = known_at.or(is_known.then_some(position));
        readings.push((position, reading));
    }
    let (mut steps, mut open) = (Vec::new(), Vec::<Call<'a>>::new());
    for (position, Reading { calls, results, .. }) in readings.into_iter().rev() {
        let is_new = known_at < Some(position);
        if is_new && !calls.is_empty() && !steps.is_empty() {
            steps.push(Step::Reply);
        }
        open.extend(calls);
        for result in results {
            let (id, key) = (result.call_id(), key_of(&result, position));
            let Some(call) = open.iter().position(|it| it.call_id() == id) else { continue };
            let Call { name, input, .. } = open.remove(call);
            if known_at > Some(position) || !is_new && taken.contains(&key) {
                continue;
            }
            match taken.iter().position(|it| *it == as_reported(id)) {
                Some(reported) => drop(taken.remove(reported)),
                None => steps.push(ended(name.to_string(), input, Value::ABSENT, &result.output())),
            }
            taken.push(key);
        }
    }
    steps
}

/// Where ids repeat, the place in the history tells results apart.
fn key_of(result: &ToolResult<'_>, position: usize) -> Fingerprint {
    let id = result.call_id().fingerprint();
    let is_enough = read_id(result.id).is_some_and(|id| is_unique(&id));
    if is_enough { id } else { id.and((position as u32).to_le_bytes()) }
}

fn ended<'a>(
    name: String,
    input: Value<'a>,
    circumstances: Value<'a>,
    output: &ToolOutput<'_>,
) -> Step<'a> {
    // Hosts put a label before the text, or wrap it in a record.
    let fields = output.content.entries(4).into_iter().map(|(_, field)| field);
    let mut heads =
        [output.text()].into_iter().chain(fields).filter_map(|it| it.head(MAX_WORD_LENGTH));
    let was_paused = heads.any(|head| head.contains(PAUSED));
    let is_unanswered = circumstances.exists() && !output.content.exists() && !output.is_error;
    Step::Ended { name, input, circumstances, failed: output.is_error, was_paused, is_unanswered }
}
