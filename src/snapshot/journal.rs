//! What the command hooks store of a conversation: a line of facts for each hook, and a checkpoint.

use serde::Serialize;

use super::frozen::{Frozen, Hex, frozen};
use super::v1::tasks::Task;
use super::v2::reminders::TaskCall;
use crate::error::Result;
use crate::events;
use crate::input::Input;
use crate::tasks::dialect::Dialects;
use crate::value::{Kind, Value};

frozen! {
    enum Fact for events::Fact {
        Prompt(calls_off: bool),
        TaskCall(call: TaskCall),
        SubAgent,
        List(tasks: Vec<Task>),
        Step(step: Step),
        Idle(idle: IdleSteps),
        Compaction(id: Hex),
        Rewind(id: Hex, stands: Option<TaskCall>),
        Stop(waits: bool),
    };
    struct Step for events::Step { id: Hex, held: bool };
    struct IdleSteps for events::IdleSteps { id: Hex, steps: u32 };
    struct Marks for events::Marks {
        step: Option<Hex>,
        compaction: Option<Hex>,
        rewind: Option<Hex>,
        person_spoke: bool,
        is_called_off: bool,
    };
}

#[derive(Serialize)]
struct Checkpoint<Snapshot> {
    snapshot: Snapshot,
    marks: Marks,
}

pub fn write_checkpoint<S: Serialize>(
    snapshot: S,
    marks: &events::Marks,
) -> impl Serialize + use<S> {
    Checkpoint { snapshot, marks: Marks::freeze(marks) }
}

pub fn read_marks(checkpoint: Value<'_>) -> Result<events::Marks> {
    let marks: Option<Marks> = Input::stored("marks", checkpoint.get("marks")).parse()?;
    // A checkpoint with a snapshot of format 2 has no marks, and holds the ids themselves.
    let id = |key| Some(checkpoint.get(key)).filter(|id| id.exists()).map(events::Fact::id);
    Ok(marks.thaw().unwrap_or_else(|| events::Marks {
        step: id("request"),
        compaction: id("compaction"),
        ..events::Marks::default()
    }))
}

pub fn write_facts(facts: &[events::Fact]) -> impl Serialize + use<> {
    facts.iter().map(Fact::freeze).collect::<Vec<_>>()
}

/// A fact that cannot be read is left out: its line stays, so an error would come at every step.
pub fn read_facts(line: Value<'_>, dialects: &Dialects) -> Vec<events::Fact> {
    let facts = line.get("facts");
    if !facts.exists() {
        return facts_in_raw_line(line, dialects);
    }
    let read = |fact| Input::stored("fact", fact).parse::<Fact>().ok();
    facts.items(usize::MAX).filter_map(read).map(Fact::thaw).collect()
}

/// A line that was written beside a snapshot of format 2 holds what the hook was sent.
fn facts_in_raw_line(line: Value<'_>, dialects: &Dialects) -> Vec<events::Fact> {
    use events::Fact;
    let field = |key| Some(line.get(key)).filter(|value| value.exists());
    let (id, held) = (Fact::id(line.get("request")), line.get("held").is(Kind::True));
    let calls = line.get("calls").items(usize::MAX);
    (field("idle").map(|steps| Fact::of_idle(id, steps)).into_iter())
        .chain(field("tasks").and_then(Fact::of_list))
        .chain(field("compaction").map(|id| Fact::Compaction(Fact::id(id))))
        .chain(calls.flat_map(|it| Fact::of_result(it, it.get("isError").is(Kind::True), dialects)))
        .chain(field("prompt").map(Fact::of_prompt))
        .chain(field("request").map(|_| Fact::Step(events::Step { id, held })))
        .chain(field("stop").map(Fact::of_stop))
        .collect()
}
