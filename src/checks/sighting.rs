//! Which patterns of the checks a call matches. This holds no text, so it may be stored.

use super::action::{Action, Deed};
use super::check::{Check, Pattern, json_of};
use super::place::{Place, Roots};
use super::tools;
use crate::fingerprint::Fingerprint;
use crate::value::{Kind, MAX_WORD_LENGTH, Value};

const MAX_PATH: usize = 4_096;

/// One call, or one stop.
#[derive(Clone, Default, PartialEq)]
pub struct Sighting {
    /// The same for a call that is made again, whatever its id or its description.
    pub call: Fingerprint,
    pub agent: Fingerprint,
    /// In the order of the call's actions.
    pub matches: Vec<Match>,
}

/// Which fields of one check match one action.
#[derive(Clone, Copy, PartialEq)]
pub struct Match {
    pub check: Fingerprint,
    /// The action's place in its call.
    pub action: usize,
    pub is_edit: bool,
    pub when: bool,
    pub unless: bool,
    pub after: bool,
    /// A bit for each of the check's needs that the action meets.
    pub needs: u32,
}

impl Sighting {
    pub fn new(actions: &[Action<'_>], agent: Fingerprint, checks: &[Check]) -> Self {
        let of_action =
            |(at, action)| checks.iter().filter_map(move |it| Match::new(it, at, action));
        let matches: Vec<_> = actions.iter().enumerate().flat_map(of_action).collect();
        let told = actions.iter().filter(|_| !matches.is_empty());
        let call = told.fold(Fingerprint::default(), |call, action| match &action.deed {
            Deed::Run(command) => call.and(command.text()),
            Deed::Edit(edit) => call.and(&edit.path),
            Deed::Tool(name, input) => call.and(name).and(json_of(*input)),
            Deed::Unreadable | Deed::Stop => call,
        });
        Self { call, agent, matches }
    }
}

impl Match {
    fn new(check: &Check, at: usize, action: &Action<'_>) -> Option<Self> {
        // An unknown branch or an unreadable command is taken in the way that gives no alarm.
        let any =
            |patterns: &[Pattern], in_doubt| patterns.iter().any(|it| it.matches(action, in_doubt));
        let (when, after) = (any(&check.when, false), any(&check.after, false));
        let met = check.needs.iter().enumerate().filter(|(_, need)| need.matches(action, true));
        let needs = met.fold(0, |bits, (index, _)| bits | 1 << index);
        (when || after || needs != 0).then(|| Self {
            check: check.key,
            action: at,
            is_edit: matches!(action.deed, Deed::Edit(_)),
            when,
            unless: when && any(&check.unless, true),
            after,
            needs,
        })
    }
}

/// The actions of a `call` or `result` event. Its `cwd` is where the call runs.
pub fn actions_in<'a>(event: Value<'a>, roots: &Roots) -> Vec<Action<'a>> {
    let name = event.get("name").head(MAX_WORD_LENGTH).unwrap_or_default();
    let failed = event.get("failed").is(Kind::True);
    actions_at(event, (&name, event.get("input")), failed, roots)
}

/// The actions of a call whose folder and branch are in `circumstances`, which may be absent.
pub fn actions_at<'a>(
    circumstances: Value<'_>,
    (name, input): (&str, Value<'a>),
    failed: bool,
    roots: &Roots,
) -> Vec<Action<'a>> {
    let folder = circumstances.get("cwd").head(MAX_PATH).or_else(|| tools::folder_in(input));
    let place = Place::new(roots, &folder.unwrap_or_default(), branch_in(circumstances));
    tools::actions_of(name, input, failed, &place)
}

pub fn stop_in(event: Value<'_>) -> Action<'static> {
    Action { deed: Deed::Stop, branch: branch_in(event) }
}

/// The sub-agent that an event comes from. The main agent has the default fingerprint.
pub fn agent_in(event: Value<'_>) -> Fingerprint {
    event.get("agent").head(MAX_PATH).map(Fingerprint::of).unwrap_or_default()
}

fn branch_in(event: Value<'_>) -> Option<String> {
    event.get("branch").head(MAX_PATH)
}
