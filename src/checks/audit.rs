//! Checks, run over conversations that have ended.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::action::{Action, Deed};
use super::check::{Check, json_of, read_checks};
use super::checker::is_stop;
use super::place::Roots;
use super::sighting::{Sighting, actions_in, stop_in};
use super::watch::Watch;
use super::wording;
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::text::{head, one_line};
use crate::value::{Kind, MAX_WORD_LENGTH, Value};

/// The longest quote of an action, in characters.
const MAX_QUOTE: usize = 300;
/// How many of the usual commands, folders and tools are given.
const MAX_USUAL: usize = 80;

/// What the conversations so far show.
pub struct Audit {
    checks: Vec<Check>,
    /// For each check, its occasions.
    occasions: Vec<Vec<Recorded>>,
    /// The checks whose `when` has matched an action.
    matched: FxHashSet<Fingerprint>,
    /// Calls and stops that a fork or a resume may repeat.
    counted: FxHashSet<Fingerprint>,
    commands: Counts,
    folders: Counts,
    tools: Counts,
}

type Counts = FxHashMap<String, u32>;

struct Recorded {
    time: Option<String>,
    alarm: Option<Alarm>,
}

/// One break.
#[derive(Clone, Serialize)]
pub struct Alarm {
    file: String,
    time: Option<String>,
    action: String,
    missing: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Tally {
    occasions: u32,
    breaks: u32,
}

/// What one check found.
#[derive(Default, Serialize)]
pub struct Report {
    #[serde(flatten)]
    since: Tally,
    before: Tally,
    matched: bool,
    times: Vec<(String, bool)>,
    alarms: Vec<Alarm>,
}

/// What the agents did most, each with how often.
#[derive(Serialize)]
pub struct Usual {
    commands: Vec<(String, u32)>,
    folders: Vec<(String, u32)>,
    tools: Vec<(String, u32)>,
}

impl Audit {
    /// An audit of no conversation yet.
    pub fn new(checks: Value<'_>) -> Result<Self> {
        let checks = read_checks(checks)?;
        Ok(Self {
            occasions: checks.iter().map(|_| Vec::new()).collect(),
            checks,
            matched: FxHashSet::default(),
            counted: FxHashSet::default(),
            commands: Counts::default(),
            folders: Counts::default(),
            tools: Counts::default(),
        })
    }

    /// Takes one conversation.
    pub fn add(&mut self, file: &str, roots: &[String], events: Value<'_>) {
        let (roots, mut watch) = (Roots::new(roots), Watch::default());
        for event in events.items(usize::MAX) {
            let actions = match &*event.word("type") {
                "result" if !event.get("refused").is(Kind::True) => actions_in(event, &roots),
                "stop" if is_stop(event) => vec![stop_in(event)],
                _ => continue,
            };
            let call = Sighting::new(&actions, Fingerprint::default(), &self.checks);
            let occasions = watch.apply(&call, &self.checks);
            let time = event.get("time").head(MAX_WORD_LENGTH);
            if identity(event, time.as_deref()).is_some_and(|it| !self.counted.insert(it)) {
                continue;
            }
            actions.iter().for_each(|action| self.count(action));
            self.matched.extend(call.matches.iter().filter(|it| it.when).map(|it| it.check));
            for occasion in occasions {
                let (at, action) = (occasion.check, actions.get(occasion.action));
                let found = self.checks.get(at).zip(action).filter(|_| occasion.is_break);
                let alarm = found.map(|(check, action)| Alarm {
                    file: file.into(),
                    time: time.clone(),
                    action: quote(action, check),
                    missing: wording::missing(check, &occasion),
                });
                if let Some(all) = self.occasions.get_mut(at) {
                    all.push(Recorded { time: time.clone(), alarm });
                }
            }
        }
    }

    /// A report for each check, counted from its time in `since`. Times are ISO 8601, in UTC.
    pub fn report(&self, since: &[Option<String>]) -> Vec<Report> {
        let each = self.checks.iter().zip(&self.occasions).enumerate();
        let reports = each.map(|(at, (check, occasions))| {
            let since = since.get(at).and_then(Option::as_ref);
            let mut report =
                Report { matched: self.matched.contains(&check.key), ..Report::default() };
            for Recorded { time, alarm } in occasions {
                let is_before = time.is_some() && time.as_ref() < since;
                let tally = if is_before { &mut report.before } else { &mut report.since };
                tally.occasions += 1;
                tally.breaks += u32::from(alarm.is_some());
                report.times.extend(time.clone().map(|time| (time, alarm.is_some())));
                report.alarms.extend(alarm.clone().filter(|_| !is_before));
            }
            report.times.sort();
            report.alarms.sort_by(|one, other| one.time.cmp(&other.time));
            report
        });
        reports.collect()
    }

    /// What the agents did most.
    pub fn usual(&self) -> Usual {
        let [commands, folders, tools] =
            [&self.commands, &self.folders, &self.tools].map(|counts| {
                let mut most: Vec<_> = counts.clone().into_iter().collect();
                most.sort_by(|one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
                most.truncate(MAX_USUAL);
                most
            });
        Usual { commands, folders, tools }
    }

    fn count(&mut self, action: &Action<'_>) {
        let (counts, name) = match &action.deed {
            Deed::Run(command) => (&mut self.commands, command.innermost().outline()),
            Deed::Edit(edit) => (&mut self.folders, as_glob(&edit.path)),
            Deed::Tool(name, _) => (&mut self.tools, name.clone()),
            Deed::Unreadable | Deed::Stop => return,
        };
        *counts.entry(name).or_default() += 1;
    }
}

/// What tells an event from its copy in a fork. A short id may be a counter, so the time is added.
fn identity(event: Value<'_>, time: Option<&str>) -> Option<Fingerprint> {
    match event.get("id").head(MAX_WORD_LENGTH) {
        Some(id) if id.len() >= 16 => Some(Fingerprint::of(id).and(&*event.word("name"))),
        id => {
            let what = event.get("text").fingerprint(MAX_QUOTE).and(json_of(event.get("input")));
            Some(what.and(time?).and(id.unwrap_or_default()))
        }
    }
}

/// The first two folders and the ending, as in `src/cart/**/*.ts`.
fn as_glob(path: &str) -> String {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let ending = name.rsplit_once('.').map(|(_, ending)| format!("*.{ending}"));
    let folders = folder.split('/').take(2).chain(["**"]).filter(|_| !folder.is_empty());
    folders.chain([ending.as_deref().unwrap_or(name)]).collect::<Vec<_>>().join("/")
}

/// The command, or the file with the one line that matches.
fn quote(action: &Action<'_>, check: &Check) -> String {
    let text = match &action.deed {
        Deed::Run(command) => {
            let quoted = |it: &String| {
                if it.contains(char::is_whitespace) { format!("\"{it}\"") } else { it.clone() }
            };
            command.0.iter().map(quoted).collect::<Vec<_>>().join(" ")
        }
        Deed::Edit(edit) => match check.when.iter().find_map(|it| it.added_by(edit)) {
            Some(line) => format!("{}: {line}", edit.path),
            None => edit.path.clone(),
        },
        Deed::Tool(name, _) => name.clone(),
        Deed::Unreadable | Deed::Stop => "the turn ended".into(),
    };
    // A secret that is cut in two could no longer be masked.
    let line = one_line(&text);
    let start = head(&line, MAX_QUOTE);
    match start.rsplit_once(' ') {
        Some((whole_words, _)) if start.len() < line.len() => format!("{whole_words} …"),
        _ => start.into(),
    }
}
