//! One conversation: its two halves, and the snapshot that holds both.

use serde::{Deserialize, Serialize};

use crate::error::{Code, Result};
use crate::fields::Field;
use crate::memory::{self, Companion};
use crate::reminder::{self, Context, News, Output, Tracker};
use crate::stored;
use crate::value::{Kind, Value};

/// The format that this release writes, and the latest that it reads.
pub const SNAPSHOT_VERSION: u32 = 1;

/// Everything that is known about one conversation.
pub struct Tap {
    /// Tasks and reminders.
    pub tracker: Tracker,
    /// Hints and the companion.
    pub companion: Companion,
}

/// What a host stores.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    version: u32,
    reminders: reminder::Saved,
    memory: memory::Saved,
}

impl Tap {
    /// A tap with the host's `options`.
    pub fn new(options: Value<'_>) -> Result<Self> {
        let options = Field::options(options);
        options.only(&[Tracker::OPTIONS, Companion::OPTIONS, &["snapshot", "onEvent"]].concat())?;
        let on_event = options.get("onEvent");
        if on_event.value.exists() && !on_event.value.is(Kind::Function) {
            return Err(on_event.must_be("a function"));
        }
        let snapshot = options.get("snapshot");
        let saved = snapshot.value.exists().then(|| read_snapshot(&snapshot)).transpose()?;
        let (reminders, memory) = saved.map(|saved| (saved.reminders, saved.memory)).unzip();
        Ok(Self {
            tracker: Tracker::new(&options, reminders)?,
            companion: Companion::new(&options, memory)?,
        })
    }

    /// The changes to make to an outgoing request.
    pub fn on_pre_llm_request<'a>(
        &mut self,
        messages: Value<'a>,
        context: Value<'_>,
    ) -> Result<Output<'a>> {
        let answer = self.tracker.on_request(messages, &Context::new(context)?)?;
        Ok(self.pass_on(answer))
    }

    /// Takes task calls that the history does not show.
    pub fn on_tool_call(&mut self, seen: Value<'_>, context: Value<'_>) -> Result<()> {
        self.tracker.on_tool_call(seen, &Context::new(context)?)
    }

    /// The changes that send a stopping agent on, or `None` to let it stop.
    pub fn on_stop<'a>(
        &mut self,
        messages: Value<'a>,
        context: Value<'_>,
    ) -> Result<Option<Output<'a>>> {
        let answer = self.tracker.on_stop(messages, &Context::new(context)?)?;
        Ok(self.pass_on(answer))
    }

    /// All that a new tap needs to go on from here.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            version: SNAPSHOT_VERSION,
            reminders: self.tracker.save(),
            memory: self.companion.save(),
        }
    }

    fn pass_on<T>(&mut self, (output, news): (T, News)) -> T {
        self.companion.note_request(news.from_person, news.messages);
        output
    }
}

fn read_snapshot(field: &Field<'_>) -> Result<Snapshot> {
    // The version comes first: a later format would otherwise be reported as damage.
    let version: u32 = stored::read(&field.get("version"), Code::BadSnapshot)?;
    if version != SNAPSHOT_VERSION {
        return Err(Code::BadSnapshot.error(format!(
            "snapshot.version is {version}, and this release reads version {SNAPSHOT_VERSION}"
        )));
    }
    let snapshot: Snapshot = stored::read(field, Code::BadSnapshot)?;
    if !snapshot.reminders.is_sound() {
        return Err(Code::BadSnapshot.error("snapshot.reminders is damaged: facts out of place"));
    }
    Ok(snapshot)
}
