//! The `reminders` option.

use serde::Deserialize;

use crate::format::Placement;
use crate::input::{Count, Switch, Text};
use crate::tag;

/// The longest `text` option, and the longest text for `remind`.
pub const MAX_TEXT: usize = 10_000;

/// The option as the host writes it.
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
    pub version: Option<Count<1>>,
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

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (1.0..f64::MAX).contains(&number).then_some(Self(number)).ok_or("a number of at least 1")
    }
}

/// The option with its defaults filled in.
pub struct Settings {
    /// Off, the list is still followed and the host's own reminders still go out.
    pub enabled: bool,
    /// Default true: taking back what was sent costs the cache and can be refused.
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
