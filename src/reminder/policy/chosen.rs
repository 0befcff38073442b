//! The rules of one version, with a tap's settings.

use super::rules::Rules;
use super::{Counters, Due, Options, Settings, v1, v2};
use crate::error::{Code, Result};
use crate::input::Switch;
use crate::tag;
use crate::tasks::TaskList;

static VERSIONS: &[&Rules] = &[&v1::RULES, &v2::RULES];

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

    /// Which request from now gets a reminder if nothing happens meanwhile: 1 is the next.
    pub fn due_in(&self, counters: &Counters, list: &TaskList) -> Option<u32> {
        let next = (self.rules.next)(counters, list, &self.settings);
        next.filter(|_| self.reminds_of(list)).map(|(requests, _)| requests)
    }

    /// The reasons for an addition to the next request.
    pub fn due(&self, counters: &Counters, list: &TaskList) -> Due {
        let host = !counters.host_texts.is_empty();
        if !self.reminds_of(list) {
            return Due { host, ..Due::default() };
        }
        let next = (self.rules.next)(counters, list, &self.settings);
        let sign = next.and_then(|(requests, sign)| (requests == 1).then_some(sign));
        Due { sign, compaction: counters.list_hidden, host }
    }

    fn reminds_of(&self, list: &TaskList) -> bool {
        self.settings.enabled && list.open().next().is_some()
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
