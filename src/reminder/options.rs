//! The `reminders` option.

use crate::error::Result;
use crate::fields::Field;
use crate::format::Placement;
use crate::tag;
use crate::value::Kind;

/// The longest `text` option, and the longest text for `remind`.
pub const MAX_TEXT: usize = 10_000;

/// How long a reminder stays in the requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// At the end of its request, and at that place in every later one.
    Sticky,
    /// On the person's latest message, for one request.
    Ephemeral,
}

/// The settings of one tap.
#[derive(Clone, Debug)]
pub struct Options {
    /// Off, the list is still followed and the host's own reminders still go out.
    pub enabled: bool,
    /// Default sticky: taking back what was sent costs the cache and can be refused.
    pub mode: Mode,
    /// Idle requests before a reminder. Default 8; lower interrupts agents that are doing fine.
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

impl Options {
    /// Reads the option.
    pub fn new(option: &Field<'_>) -> Result<Self> {
        let enabled = !option.value.is(Kind::False);
        if enabled && !option.value.is(Kind::True) {
            option.only(&[
                "after",
                "cooldown",
                "mode",
                "backoff",
                "limit",
                "resume",
                "text",
                "placement",
                "version",
            ])?;
        }
        let version = option.get("version");
        if version.count(1)?.is_some_and(|version| version != 1) {
            return Err(version.must_be("1, the only version in this release"));
        }
        let modes = [("sticky", Mode::Sticky), ("ephemeral", Mode::Ephemeral)];
        let mode = option.get("mode").choice(&modes)?.unwrap_or(Mode::Sticky);
        let (backoff, limit) = if mode == Mode::Sticky { (2.0, 3) } else { (1.0, u32::MAX) };
        let placements = [
            ("auto", Placement::ByFormat),
            ("after-results", Placement::AfterResults),
            ("inside-result", Placement::InsideResult),
        ];
        Ok(Self {
            enabled,
            mode,
            after: option.get("after").count(1)?.unwrap_or(8),
            cooldown: option.get("cooldown").count(0)?.unwrap_or(8),
            backoff: option.get("backoff").number(1)?.unwrap_or(backoff),
            limit: option.get("limit").count(0)?.unwrap_or(limit),
            replays: option
                .get("resume")
                .choice(&[("replay", true), ("reset", false)])?
                .unwrap_or(true),
            text: option.get("text").text(MAX_TEXT)?.map(|text| tag::defuse(&text)),
            placement: option.get("placement").choice(&placements)?.unwrap_or_default(),
        })
    }
}
