//! One conversation: its reminders, hints and checks, and the snapshot that holds them all.

use serde::Serialize;

use crate::checks::{Checker, Verdict};
use crate::error::Result;
use crate::format::speech;
use crate::input::Input;
use crate::memory::conversation::Progress;
use crate::memory::{Companion, Side};
use crate::project::evidence::Saying;
use crate::project::recent::Heard;
use crate::project::{Change, Project, decisions};
use crate::reminder::{Context, Edit, News, Said, Tracker};
use crate::snapshot::checks::Checks;
use crate::snapshot::{self, Migration};
use crate::value::{Kind, Value};

/// Everything that is known about one conversation.
pub struct Tap {
    /// Tasks and reminders.
    pub tracker: Tracker,
    /// The summary, and the model's calls.
    pub memory: Side,
    /// The tap's own hints and decisions, which it uses while it works on no shared project.
    project: Project,
    /// Absent without the `checks` option.
    checker: Option<Checker>,
    migration: Migration,
}

impl Tap {
    /// A tap with the host's `options`.
    pub fn new(options: Value<'_>) -> Result<Self> {
        let names =
            [Tracker::OPTIONS, Side::OPTIONS, &["snapshot", "onEvent", "checks", "checkRoot"]]
                .concat();
        Input::option("options", options).only(&names)?;
        let on_event = options.get("onEvent");
        if on_event.exists() && !on_event.is(Kind::Function) {
            return Err(Input::option("onEvent", on_event).must_be("a function"));
        }
        let stored = options.get("snapshot");
        let mut stored = stored.exists().then(|| snapshot::read(stored)).transpose()?;
        let root = Input::option("checkRoot", options.get("checkRoot")).text(u16::MAX.into())?;
        let checks = Some(options.get("checks")).filter(|checks| checks.exists());
        let mut checker = checks.map(|it| Checker::new(it, root.as_slice())).transpose()?;
        if let Some((saved, checker)) =
            stored.as_mut().and_then(|it| it.checks.take()).zip(checker.as_mut())
        {
            (checker.watch, checker.taken) = saved.thaw();
        }
        let (mut reminders, memory) =
            stored.map(|it| (it.reminders, (it.conversation, it.project))).unzip();
        let (conversation, project) = memory.unwrap_or_default();
        project.check_limits()?;
        let mut tap = Self {
            migration: reminders.as_mut().map(Migration::of).unwrap_or_default(),
            tracker: Tracker::new(options, reminders)?,
            memory: Side::new(options, conversation)?,
            project: Project::of_one_tap(project),
            checker,
        };
        let decisions = tap.companion(None).masked_decisions(decisions::read(options)?);
        tap.project.loaded_state().suggestions.merge(decisions);
        Ok(tap)
    }

    /// The memory side, at work on a `shared` project or else on the tap's own.
    pub fn companion<'a>(&'a mut self, shared: Option<&'a mut Project>) -> Companion<'a> {
        Companion { side: &mut self.memory, project: shared.unwrap_or(&mut self.project) }
    }

    /// Gives a `shared` project the hints and decisions from before the conversation had one.
    pub fn bring_to(&self, shared: &mut Project) {
        let own = shared.state().suggestions.lacking(&self.project.state().suggestions.entries);
        if !own.is_empty() {
            shared.apply(Change::Adopted(own));
        }
    }

    /// Counts what a request brought: turns end a cooldown, and messages make the summary stale.
    pub fn note_request(&mut self, turns: u32, messages: u32) {
        let turns = self.memory.note_request(Progress { turns, messages });
        self.project.apply(Change::Turns(turns));
    }

    /// The changes to make to an outgoing request.
    pub fn on_pre_llm_request(
        &mut self,
        messages: Value<'_>,
        context: Value<'_>,
    ) -> Result<Vec<Edit>> {
        let context = self.prepare(messages, context)?;
        let answer = self.tracker.on_request(messages, &context)?;
        self.tell_checks(messages, &answer.1);
        Ok(self.pass_on(messages, answer))
    }

    /// Takes task calls that the history does not show.
    pub fn on_tool_call(&mut self, seen: Value<'_>, context: Value<'_>) -> Result<()> {
        let context = self.prepare(seen, context)?;
        self.tracker.on_tool_call(seen, &context)?;
        self.with_checker(|checker| checker.follow(seen));
        Ok(())
    }

    /// What to do about a call before it runs.
    pub fn check_tool_call(&mut self, call: Value<'_>) -> Result<Option<Verdict>> {
        self.with_checker(|checker| checker.check_call(call)).unwrap_or(Ok(None))
    }

    /// The changes that send a stopping agent on, or `None` to let it stop.
    pub fn on_stop(
        &mut self,
        messages: Value<'_>,
        context: Value<'_>,
    ) -> Result<Option<Vec<Edit>>> {
        let context = self.prepare(messages, context)?;
        let (mut edits, news) = self.tracker.on_stop(messages, &context)?;
        self.tell_checks(messages, &news);
        if let (None, Some(checker)) = (&edits, &mut self.checker) {
            edits = self.tracker.send_on(messages, &context, || checker.on_stop());
            self.tracker.revise();
        }
        Ok(self.pass_on(messages, (edits, news)))
    }

    /// All that a new tap needs to go on from here.
    pub fn snapshot(&self) -> impl Serialize + use<> {
        self.snapshot_with(None)
    }

    /// The snapshot, with a `shared` project in place of the tap's own.
    pub fn snapshot_with(&self, shared: Option<&Project>) -> impl Serialize + use<> {
        let project = shared.unwrap_or(&self.project).state();
        snapshot::write(
            &self.tracker.save(),
            &self.memory.conversation,
            project,
            self.checker.as_ref().map(|it| Checks::freeze(&it.watch, &it.taken)),
        )
    }

    /// Reads the context of a hook, and lets an old snapshot's migration use the messages `seen`.
    fn prepare<'a>(&mut self, seen: Value<'_>, context: Value<'a>) -> Result<Context<'a>> {
        let read = Context::new(context)?;
        self.migration.advance(&mut self.tracker, seen, context);
        Ok(read)
    }

    fn tell_checks(&mut self, messages: Value<'_>, news: &News) {
        self.with_checker(|checker| {
            checker.follow(messages);
            checker.next_step();
            if news.from_person > 0 {
                checker.next_turn();
            }
        });
    }

    /// A change to where the checks stand makes the snapshot worth storing again.
    fn with_checker<T>(&mut self, work: impl FnOnce(&mut Checker) -> T) -> Option<T> {
        let checker = self.checker.as_mut()?;
        let before = checker.watch.clone();
        let result = work(checker);
        if checker.watch != before {
            self.tracker.revise();
        }
        Some(result)
    }

    /// Tells the memory side what a request brought, and gives `output` back.
    fn pass_on<T>(&mut self, messages: Value<'_>, (output, news): (T, News)) -> T {
        self.note_request(news.from_person, news.messages);
        let Some(length) = self.memory.characters_to_hear() else { return output };
        let said = self.tracker.said(&news, |offered| self.memory.conversation_name(offered));
        for Said { position, message, context, conversation } in said {
            let words = position.and_then(|position| speech(messages, position, length));
            let saying =
                Saying { by_person: true, message, context, conversation, ..Saying::default() };
            self.memory
                .hear(Heard { text: words.map(|(_, text)| text).unwrap_or_default(), saying });
        }
        output
    }
}
