//! What the rules go by.

use super::Due;

/// The counts as of the last request that was answered.
#[derive(Clone, Debug, Default)]
pub struct Counters {
    pub requests: u32,
    /// Requests since the last task write.
    pub idle: u32,
    pub since_reminder: Option<u32>,
    /// Reminders since the last task write.
    pub unheeded: u32,
    /// The person has written since the last reply.
    pub person_spoke: bool,
    /// The last reply called a sub-agent, so the next request brings its report.
    pub sub_agent_returns: bool,
    /// A compaction has hidden the list from the model.
    pub list_hidden: bool,
    /// That has been put right once since the last task write.
    pub listed_after_compaction: bool,
    /// The host's own reminders that have not gone out yet.
    pub host_texts: Vec<String>,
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
        self.unheeded = self.unheeded.saturating_add(due.sign.is_some().into());
        self.pass_moment();
        if added.is_some() {
            self.delivered();
        }
    }

    /// Forgets what the last request brought. A reminder that missed its moment is not made up for.
    pub fn pass_moment(&mut self) {
        (self.person_spoke, self.sub_agent_returns) = (false, false);
    }

    /// Notes that an addition could go out, so nothing waits any more.
    pub fn delivered(&mut self) {
        self.list_hidden = false;
        self.host_texts.clear();
    }
}
