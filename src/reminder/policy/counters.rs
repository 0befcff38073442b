//! The counts that a timing goes by, and the reasons that it can give for a reminder.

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
    /// The tasks have been listed after a compaction since the last task write.
    pub listed_after_compaction: bool,
    /// The host's own reminders that have not gone out yet.
    pub host_texts: Vec<String>,
}

impl Counters {
    /// Notes a task write. It does not shorten the cooldown of a reminder just sent.
    pub fn wrote(&mut self) {
        (self.idle, self.unheeded, self.listed_after_compaction) = (0, 0, false);
    }

    /// Counts a request. `added` is what was due, or `None` if the request had no place for a
    /// reminder. A continuation lists the tasks too, and so starts a cooldown.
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

    /// Forgets that the person wrote or a sub-agent returned. Each counts for one request only.
    pub fn pass_moment(&mut self) {
        (self.person_spoke, self.sub_agent_returns) = (false, false);
    }

    /// Notes that an addition could go out, so nothing waits any more.
    pub fn delivered(&mut self) {
        self.list_hidden = false;
        self.host_texts.clear();
    }
}

/// What suggests that the list has fallen behind the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    PersonSpoke,
    SubAgentReturned,
    SeveralInProgress,
    LongList,
    Idle,
}

/// The reasons for an addition to the next request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Due {
    pub sign: Option<Sign>,
    pub compaction: bool,
    pub host: bool,
}

impl Due {
    pub fn lists_tasks(self) -> bool {
        self.sign.is_some() || self.compaction
    }

    /// The `reason` of the event.
    pub fn reason(self) -> Option<&'static str> {
        let sign = self.sign.map(|sign| match sign {
            Sign::PersonSpoke => "person-spoke",
            Sign::SubAgentReturned => "sub-agent-returned",
            Sign::SeveralInProgress => "several-in-progress",
            Sign::LongList => "long-list",
            Sign::Idle => "idle",
        });
        self.compaction.then_some("compaction").or(sign).or(self.host.then_some("host"))
    }
}
