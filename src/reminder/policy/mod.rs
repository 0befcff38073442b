//! The `reminders` option: which `timing` a tap follows, and with what settings. The timing reads
//! the `counters` to say when a reminder is due, and `stop` says whether an agent may stop.

mod counters;
mod stop;
mod timing;

use serde::Deserialize;

use crate::error::{Code, Result};
use crate::format::Placement;
use crate::input::{Count, Switch, Text};
use crate::tag;
use crate::tasks::TaskList;
pub use counters::{Counters, Due};
pub use stop::{Ending, STOP_TEXT, Stop, calls_off, marks_interruption, waits};
use timing::{TIMINGS, Timing};

/// One version of the timing, with a tap's settings.
pub struct Policy {
    timing: &'static Timing,
    pub settings: Settings,
}

impl Policy {
    /// Follows the timing version that the options name, or else the `stored` one.
    pub fn new(options: Switch<Options>, stored: Option<u32>) -> Result<Self> {
        let named = options.settings.version.map(|version| version.0);
        let version = named.or(stored).unwrap_or(1);
        let timing = TIMINGS.iter().find(|timing| timing.version == version).ok_or_else(|| {
            let known: Vec<_> = TIMINGS.iter().map(|timing| timing.version.to_string()).collect();
            let known = known.join(" or ");
            match named {
                Some(_) => Code::InvalidOption.error(format!("reminders.version must be {known}")),
                None => Code::BadSnapshot.error(format!(
                    "snapshot follows timing version {version}, and this release has {known}"
                )),
            }
        })?;
        Ok(Self { timing, settings: options.into() })
    }

    pub fn version(&self) -> u32 {
        self.timing.version
    }

    pub fn is_sticky(&self) -> bool {
        self.settings.is_sticky
    }

    /// Which request from now gets a reminder if nothing happens meanwhile: 1 is the next.
    pub fn due_in(&self, counters: &Counters, list: &TaskList) -> Option<u32> {
        let next = (self.timing.next)(counters, list, &self.settings);
        next.filter(|_| self.reminds_of(list)).map(|(requests, _)| requests)
    }

    /// The reasons for an addition to the next request.
    pub fn due(&self, counters: &Counters, list: &TaskList) -> Due {
        let host = !counters.host_texts.is_empty();
        if !self.reminds_of(list) {
            return Due { host, ..Due::default() };
        }
        let next = (self.timing.next)(counters, list, &self.settings);
        let sign = next.and_then(|(requests, sign)| (requests == 1).then_some(sign));
        Due { sign, compaction: counters.list_hidden, host }
    }

    fn reminds_of(&self, list: &TaskList) -> bool {
        self.settings.enabled && list.open().next().is_some()
    }

    /// The one block for everything that is due.
    pub fn reminder(&self, due: Due, list: &TaskList, host_texts: &[String]) -> String {
        let about_tasks =
            due.lists_tasks().then(|| (self.timing.reminder)(due, list, &self.settings));
        block(about_tasks, host_texts)
    }

    /// The block that sends a stopping agent on.
    pub fn continuation(&self, list: &TaskList, host_texts: &[String]) -> String {
        block(Some((self.timing.continuation)(list)), host_texts)
    }
}

fn block(about_tasks: Option<String>, host_texts: &[String]) -> String {
    let paragraphs: Vec<&str> = about_tasks.iter().chain(host_texts).map(String::as_str).collect();
    [tag::OPEN, &paragraphs.join("\n\n"), tag::CLOSE].join("\n")
}

/// The longest `text` option, and the longest text for `remind`.
pub const MAX_TEXT: usize = 10_000;

/// The `reminders` option as the host writes it.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    after: Option<Count<1>>,
    cooldown: Option<Count<0>>,
    mode: Option<Mode>,
    backoff: Option<Factor>,
    limit: Option<Count<0>>,
    resume: Option<Resume>,
    text: Option<Text<MAX_TEXT>>,
    placement: Option<Placement>,
    version: Option<Count<1>>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Sticky,
    Ephemeral,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Resume {
    Replay,
    Reset,
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Factor(f64);

impl TryFrom<f64> for Factor {
    type Error = &'static str;

    fn try_from(number: f64) -> std::result::Result<Self, Self::Error> {
        (1.0..f64::MAX).contains(&number).then_some(Self(number)).ok_or("a number of at least 1")
    }
}

/// The `reminders` option with its defaults filled in.
pub struct Settings {
    /// With reminders off, the list is still followed and the host's own texts still go out.
    pub enabled: bool,
    /// Whether a reminder stays in later requests. Default true: taking one back costs the prompt
    /// cache, and a provider may refuse the request.
    pub is_sticky: bool,
    /// Idle requests before a reminder, or from version 2 on the scale of all such thresholds.
    /// Default 8; lower interrupts agents that are doing fine.
    pub after: u32,
    /// Requests between reminders. Default 8.
    pub cooldown: u32,
    /// What each unheeded reminder multiplies the wait by. Default 2, or 1 when ephemeral.
    pub backoff: f64,
    /// Reminders between writes. Default 3, since sticky ones are paid for in every later request.
    pub limit: u32,
    /// Whether a new tap rebuilds earlier reminders. Default true, which a restart needs.
    pub replays: bool,
    /// The opening sentence, in place of ours.
    pub text: Option<String>,
    /// Overrides the place after tool results.
    pub placement: Placement,
}

impl From<Switch<Options>> for Settings {
    fn from(Switch { is_on, settings: given }: Switch<Options>) -> Self {
        let is_sticky = given.mode != Some(Mode::Ephemeral);
        let (backoff, limit) = if is_sticky { (2.0, 3) } else { (1.0, u32::MAX) };
        Self {
            enabled: is_on,
            is_sticky,
            after: given.after.map_or(8, |it| it.0),
            cooldown: given.cooldown.map_or(8, |it| it.0),
            backoff: given.backoff.map_or(backoff, |it| it.0),
            limit: given.limit.map_or(limit, |it| it.0),
            replays: given.resume != Some(Resume::Reset),
            text: given.text.map(|text| tag::defuse(&text.0)),
            placement: given.placement.unwrap_or_default(),
        }
    }
}
