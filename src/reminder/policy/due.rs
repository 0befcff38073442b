//! Why a request gets an addition.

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
