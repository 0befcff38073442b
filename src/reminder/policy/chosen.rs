//! The rules of one version, with a tap's settings.

use super::rules::Rules;
use super::{Counters, Due, Options, Settings, v1};
use crate::error::{Code, Result};
use crate::input::Switch;
use crate::tag;
use crate::tasks::{TaskList, TaskState};

static VERSIONS: &[&Rules] = &[&v1::RULES];

pub struct Policy {
    rules: &'static Rules,
    pub settings: Settings,
}

impl Policy {
    /// The version that the options name, or else the one that the conversation was `stored` with.
    pub fn new(options: Switch<Options>, stored: Option<u32>) -> Result<Self> {
        let named = options.settings.version.map(|version| version.0);
        let version = named.or(stored).unwrap_or(1);
        let rules = VERSIONS.iter().find(|rules| rules.version == version).ok_or_else(|| {
            let known: Vec<_> = VERSIONS.iter().map(|rules| rules.version.to_string()).collect();
            let known = known.join(" or ");
            match named {
                Some(_) => Code::InvalidOption.error(format!("reminders.version must be {known}")),
                None => Code::BadSnapshot.error(format!(
                    "snapshot follows version {version} of the rules, and this release has {known}"
                )),
            }
        })?;
        Ok(Self { rules, settings: options.into() })
    }

    pub fn version(&self) -> u32 {
        self.rules.version
    }

    pub fn is_sticky(&self) -> bool {
        self.settings.is_sticky
    }

    /// Which request from now gets a reminder if a task is open: 1 is the next.
    pub fn due_in(&self, counters: &Counters) -> Option<u32> {
        (self.rules.due_in)(counters, &self.settings).filter(|_| self.settings.enabled)
    }

    /// The reasons for an addition to the next request.
    pub fn due(&self, counters: &Counters, tasks: &TaskState) -> Due {
        let idle = self.due_in(counters) == Some(1);
        let compaction = counters.list_hidden && self.settings.enabled;
        let is_open = (idle || compaction) && tasks.list().open().next().is_some();
        Due {
            idle: idle && is_open,
            compaction: compaction && is_open,
            host: !counters.host_texts.is_empty(),
        }
    }

    /// The one block for everything that is due.
    pub fn reminder(&self, due: Due, list: &TaskList, host_texts: &[String]) -> String {
        let about_tasks =
            due.lists_tasks().then(|| (self.rules.reminder)(due, list, &self.settings));
        block(about_tasks, host_texts)
    }

    /// The block that sends a stopping agent on.
    pub fn continuation(&self, list: &TaskList, host_texts: &[String]) -> String {
        block(Some((self.rules.continuation)(list)), host_texts)
    }
}

fn block(about_tasks: Option<String>, host_texts: &[String]) -> String {
    let paragraphs: Vec<&str> = about_tasks.iter().chain(host_texts).map(String::as_str).collect();
    [tag::OPEN, &paragraphs.join("\n\n"), tag::CLOSE].join("\n")
}
