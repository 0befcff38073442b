//! One conversation: its two halves, and the snapshot that holds both.

use serde::Serialize;

use crate::error::Result;
use crate::format::speech;
use crate::input::Input;
use crate::memory::{Companion, Quote};
use crate::reminder::{Context, Edit, News, Said, Saved, Tracker};
use crate::snapshot::{self, Contents, v1};
use crate::value::{Kind, Value};

/// Everything that is known about one conversation.
pub struct Tap {
    /// Tasks and reminders.
    pub tracker: Tracker,
    /// Hints and the companion.
    pub companion: Companion,
    /// Whether it stems from a snapshot of format 1 whose messages have not all been seen again.
    has_digests: bool,
}

impl Tap {
    /// A tap with the host's `options`.
    pub fn new(options: Value<'_>) -> Result<Self> {
        let names = [Tracker::OPTIONS, Companion::OPTIONS, &["snapshot", "onEvent"]].concat();
        Input::option("options", options).only(&names)?;
        let on_event = options.get("onEvent");
        if on_event.exists() && !on_event.is(Kind::Function) {
            return Err(Input::option("onEvent", on_event).must_be("a function"));
        }
        let stored = read_if_any(options.get("snapshot"))?;
        let (mut reminders, memory) = stored.map(|it| (it.reminders, it.memory)).unzip();
        Ok(Self {
            has_digests: reminders.as_mut().is_some_and(v1::has_digests),
            tracker: Tracker::new(options, reminders)?,
            companion: Companion::new(options, memory)?,
        })
    }

    /// The changes to make to an outgoing request.
    pub fn on_pre_llm_request(
        &mut self,
        messages: Value<'_>,
        context: Value<'_>,
    ) -> Result<Vec<Edit>> {
        let context = self.prepare(messages, context)?;
        let answer = self.tracker.on_request(messages, &context)?;
        Ok(self.pass_on(messages, answer))
    }

    /// Takes task calls that the history does not show.
    pub fn on_tool_call(&mut self, seen: Value<'_>, context: Value<'_>) -> Result<()> {
        let context = self.prepare(seen, context)?;
        self.tracker.on_tool_call(seen, &context)
    }

    /// The changes that send a stopping agent on, or `None` to let it stop.
    pub fn on_stop(
        &mut self,
        messages: Value<'_>,
        context: Value<'_>,
    ) -> Result<Option<Vec<Edit>>> {
        let context = self.prepare(messages, context)?;
        let answer = self.tracker.on_stop(messages, &context)?;
        Ok(self.pass_on(messages, answer))
    }

    /// All that a new tap needs to go on from here.
    pub fn snapshot(&self) -> impl Serialize + use<> {
        snapshot::write(&self.tracker.save(), self.companion.state())
    }

    /// Catches up with the project in a `stored` snapshot, which may be absent.
    pub fn follow_project(&mut self, stored: Value<'_>) -> Result<()> {
        self.companion.follow_project(read_if_any(stored)?.map(|it| it.memory))
    }

    /// The `stored` snapshot, or else an empty one, with this tap's project in it.
    pub fn project_snapshot(&self, stored: Value<'_>) -> Result<impl Serialize + use<>> {
        let (reminders, mut memory) = match read_if_any(stored)? {
            Some(Contents { reminders, memory }) => (reminders, memory),
            None => (Saved { rules: 1, ..Saved::default() }, Default::default()),
        };
        memory.project = self.companion.state().project.clone();
        Ok(snapshot::write(&reminders, &memory))
    }

    /// Reads the context of a hook, and finishes the migration of format 1 as far as `seen` allows.
    fn prepare<'a>(&mut self, seen: Value<'_>, context: Value<'a>) -> Result<Context<'a>> {
        let read = Context::new(context)?;
        if self.has_digests && !self.tracker.is_continued_by(seen) {
            let mut saved = self.tracker.save();
            if v1::replace_digests(&mut saved, seen, context, self.tracker.dialects()) {
                self.has_digests = v1::has_digests(&mut saved);
                self.tracker.restore(saved);
            }
        }
        Ok(read)
    }

    fn pass_on<T>(&mut self, messages: Value<'_>, (output, news): (T, News)) -> T {
        self.tell_companion(messages, &news);
        output
    }

    fn tell_companion(&mut self, messages: Value<'_>, news: &News) {
        self.companion.note_request(news.from_person, news.messages);
        if !self.companion.listens() {
            return;
        }
        let length = self.companion.characters_to_hear();
        for Said { position, message, context, conversation } in self.tracker.said(news) {
            let words = position.and_then(|position| speech(messages, position, length));
            let text = words.map(|(_, text)| text).unwrap_or_default();
            self.companion.hear(Quote { message, context, conversation, text, is_judged: false });
        }
    }
}

fn read_if_any(stored: Value<'_>) -> Result<Option<Contents>> {
    stored.exists().then(|| snapshot::read(stored)).transpose()
}
