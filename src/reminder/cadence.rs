//! The counters, and when they make a reminder due.

use serde::{Deserialize, Serialize};

use super::Options;

/// The counts as of the last request that was closed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cadence {
    pub requests: u32,
    /// Requests since the last task write.
    pub idle: u32,
    since_reminder: Option<u32>,
    /// Reminders since the last task write.
    unheeded: u32,
    /// A compaction has hidden the list from the model.
    pub list_lost: bool,
    /// The host's own reminders that have not gone out yet.
    pub host_texts: Vec<String>,
}

/// The reasons for an addition to the next request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Due {
    pub idle: bool,
    pub compaction: bool,
    pub host: bool,
}

impl Due {
    pub fn lists_tasks(self) -> bool {
        self.idle || self.compaction
    }

    pub fn reason(self) -> Option<&'static str> {
        let reasons = [(self.compaction, "compaction"), (self.idle, "idle"), (self.host, "host")];
        reasons.into_iter().find_map(|(is_due, reason)| is_due.then_some(reason))
    }
}

impl Cadence {
    /// Notes a task write. It does not shorten the cooldown of a reminder just sent.
    pub fn wrote(&mut self) {
        (self.idle, self.unheeded) = (0, 0);
    }

    /// Which request from now gets a reminder if a task is open: 1 is the next.
    pub fn due_in(&self, options: &Options) -> Option<u32> {
        let cooling =
            self.since_reminder.map_or(0, |since| self.wait(options).saturating_sub(since));
        let requests = options.after.saturating_sub(self.idle).max(cooling).max(1);
        (options.enabled && self.unheeded < options.limit).then_some(requests)
    }

    /// Whether the next request gets one if a task is open.
    pub fn is_due_next(&self, options: &Options) -> bool {
        // Asked for every reply of a history, and nearly always settled before the wait is needed.
        self.idle.saturating_add(1) >= options.after
            && self.unheeded < options.limit
            && self.due_in(options) == Some(1)
    }

    /// Counts a request. `added` is what was due, or `None` if the request could take nothing and
    /// all is put off. A continuation lists the tasks too, and so starts a cooldown.
    #[inline(always)]
    pub fn count_request(&mut self, added: Option<Due>, is_continuation: bool) {
        let due = added.unwrap_or_default();
        let listed = due.lists_tasks() || is_continuation;
        self.requests = self.requests.saturating_add(1);
        self.idle = self.idle.saturating_add(1);
        self.since_reminder =
            if listed { Some(0) } else { self.since_reminder.map(|it| it.saturating_add(1)) };
        self.unheeded = self.unheeded.saturating_add(due.idle.into());
        if added.is_some() {
            self.settle_debts();
        }
    }

    /// Notes that an addition could go out, so nothing is owed any more.
    pub fn settle_debts(&mut self) {
        self.list_lost = false;
        self.host_texts.clear();
    }

    fn wait(&self, options: &Options) -> u32 {
        // Plain multiplication gives the same result on every platform; `powi` need not.
        let (mut factor, mut power, mut exponent) =
            (1.0, options.backoff, self.unheeded.saturating_sub(1));
        while exponent > 0 {
            factor *= if exponent % 2 == 1 { power } else { 1.0 };
            (power, exponent) = (power * power, exponent / 2);
        }
        (f64::from(options.cooldown) * factor).ceil() as u32
    }
}
