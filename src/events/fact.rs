//! What is kept of an event.

use serde::Deserialize;

use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::input::Input;
use crate::reminder::policy::{STOP_TEXT, calls_off, waits};
use crate::tasks::dialect::{Dialects, read_result};
use crate::tasks::{CallEffect, CallId, Task, TaskCall, ToolOutput, read_host_list, read_id};
use crate::value::{Kind, MAX_WORD_LENGTH, Value};

/// An id may be a whole summary, and is told from others by this much of its end.
const ID_LENGTH: usize = 2_000;

/// One thing that happened. No fact holds the person's words, or the agent's beyond its tasks.
#[derive(Clone, Debug)]
pub enum Fact {
    /// The person spoke, and whether that called the job off.
    Prompt(bool),
    /// A task tool ran.
    TaskCall(TaskCall),
    /// A sub-agent returned.
    SubAgent,
    /// The list in the agent's own store.
    List(Vec<Task>),
    /// A request to the model follows.
    Step(Step),
    /// Steps passed that no hook saw.
    Idle(IdleSteps),
    /// The history was summarised.
    Compaction(Fingerprint),
    /// The person went back past a write of the list. The call is the write that counts again.
    Rewind(Fingerprint, Option<TaskCall>),
    /// The agent ended its turn, and whether its words wait for the person.
    Stop(bool),
}

/// The end of a step.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The step's id, since several hooks may tell of the same step.
    pub id: Fingerprint,
    /// The agent's own reminder covers the request.
    pub held: bool,
}

/// How far a step is from the last write of the list.
#[derive(Clone, Copy, Debug)]
pub struct IdleSteps {
    /// The id of the step.
    pub id: Fingerprint,
    /// The steps since the write, this one included.
    pub steps: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum EventType {
    Prompt,
    Call,
    Batch,
    Result,
    Step,
    Idle,
    List,
    Compaction,
    Rewind,
    Stop,
}

impl Fact {
    /// The facts in one event. Most calls have none.
    pub fn read(event: Value<'_>, dialects: &Dialects) -> Result<Vec<Self>> {
        let id = || Self::id(event.get("id"));
        let fact = match Input::argument("event.type", event.get("type")).parse()? {
            EventType::Prompt => Self::of_prompt(event.get("text")),
            EventType::Call | EventType::Batch => return Ok(Vec::new()),
            EventType::Result if event.get("refused").is(Kind::True) => return Ok(Vec::new()),
            EventType::Result => {
                return Ok(Self::of_result(event, event.get("failed").is(Kind::True), dialects));
            }
            EventType::Step => {
                Self::Step(Step { id: id(), held: event.get("held").is(Kind::True) })
            }
            EventType::Idle => Self::of_idle(id(), event.get("steps")),
            EventType::List => return Ok(Self::of_list(event.get("tasks")).into_iter().collect()),
            EventType::Compaction => Self::Compaction(id()),
            EventType::Rewind => {
                Self::Rewind(id(), task_call(event.get("stands"), false, dialects))
            }
            EventType::Stop => Self::of_stop(event.get("text")),
        };
        Ok(vec![fact])
    }

    pub(crate) fn id(id: Value<'_>) -> Fingerprint {
        Fingerprint::of(id.tail(ID_LENGTH).unwrap_or_default())
    }

    pub(crate) fn of_prompt(text: Value<'_>) -> Self {
        Self::Prompt(calls_off(&text.head(STOP_TEXT).unwrap_or_default()))
    }

    pub(crate) fn of_stop(text: Value<'_>) -> Self {
        Self::Stop(waits(&text.tail(STOP_TEXT).unwrap_or_default()))
    }

    pub(crate) fn of_idle(id: Fingerprint, steps: Value<'_>) -> Self {
        // Each step is taken singly, so the number has a bound.
        Self::Idle(IdleSteps { id, steps: (steps.number().unwrap_or_default() as u16).into() })
    }

    /// Gives `None` if the agent's store is unreadable, as while another process writes it.
    /// The list then follows from the calls that were seen.
    pub(crate) fn of_list(tasks: Value<'_>) -> Option<Self> {
        read_host_list(Input::argument("event.tasks", tasks)).ok().map(Self::List)
    }

    pub(crate) fn of_result(result: Value<'_>, failed: bool, dialects: &Dialects) -> Vec<Self> {
        let returns = dialects.is_sub_agent(&name_of(result), result.get("input"));
        let call = task_call(result, failed, dialects).map(Self::TaskCall);
        call.into_iter().chain(returns.then_some(Self::SubAgent)).collect()
    }
}

fn name_of(call: Value<'_>) -> String {
    call.get("name").head(4 * MAX_WORD_LENGTH).unwrap_or_default()
}

/// The call with its outcome, if it writes the list or shows it.
fn task_call(result: Value<'_>, failed: bool, dialects: &Dialects) -> Option<TaskCall> {
    let name = name_of(result);
    let id = CallId::new(read_id(result.get("id")), &name);
    let mut call = dialects.read_call(id, &name, result.get("input"))?;
    call.outcome = Some(read_result(&call, &ToolOutput::new(result.get("output"), failed)));
    call.change.drop_descriptions();
    (call.writes() || matches!(call.outcome, Some(CallEffect::Listed(_)))).then_some(call)
}
