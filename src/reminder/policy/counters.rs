//! What the rules go by.

/// The counts as of the last request that was answered.
#[derive(Clone, Debug, Default)]
pub struct Counters {
    pub requests: u32,
    /// Requests since the last task write.
    pub idle: u32,
    pub since_reminder: Option<u32>,
    /// Reminders since the last task write.
    pub unheeded: u32,
    /// A compaction has hidden the list from the model.
    pub list_hidden: bool,
    /// That has been put right once since the last task write.
    pub listed_after_compaction: bool,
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

impl Counters {
    /// Notes a task write. It does not shorten the cooldown of a reminder just sent.
    pub fn wrote(&mut self) {
        (self.idle, self.unheeded, self.listed_after_compaction) = (0, 0, false);
    }

    /// Counts a request. `added` is what was due, or `None` if the request could take nothing and
    /// all is put off. A continuation lists the tasks too, and so starts a cooldown.
    pub fn count_request(&mut self, added: Option<Due>, is_continuation: bool) {
        let due = added.unwrap_or_default();
        let listed = due.lists_tasks() || is_continuation;
        self.requests = self.requests.saturating_add(1);
        self.idle = self.idle.saturating_add(1);
        self.since_reminder =
            if listed { Some(0) } else { self.since_reminder.map(|it| it.saturating_add(1)) };
        self.unheeded = self.unheeded.saturating_add(due.idle.into());
        if added.is_some() {
            self.delivered();
        }
    }

    /// Notes that an addition could go out, so nothing waits any more.
    pub fn delivered(&mut self) {
        self.list_hidden = false;
        self.host_texts.clear();
    }
}
