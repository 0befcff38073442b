//! What the agent reads. It states facts and gives no orders.

use super::check::{Check, Pattern, Subject};
use super::watch::Occasion;
use crate::tag::defuse;
use crate::text::one_line;

/// How the result of a paused call starts. A history is read by it, so it must not change.
pub const PAUSED: &str = "[shouldertap check] This call was paused and did not run.";

/// How the agent is told of a break.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Pause,
    Note,
    SendOn,
}

pub fn text(way: Way, breaks: &[Occasion], checks: &[Check]) -> String {
    let (opening, closing) = match way {
        Way::Pause => (
            PAUSED,
            "Only this call was skipped. If it is meant, or the user asked for it, the same call \
             can be made again and will run.",
        ),
        Way::Note => (
            "[shouldertap check] This edit was made, and seems to break a rule.",
            "If it is meant, or the user asked for it, it can stay.",
        ),
        Way::SendOn => (
            "[shouldertap check] The turn was about to end with a rule not kept.",
            "If that is meant, or the user asked for it, the turn can end as it is.",
        ),
    };
    let lines = breaks.iter().filter_map(|it| {
        let check = checks.get(it.check)?;
        let rule = format!("The user's rule: \"{}\"", check.rule);
        Some([rule, what_is_wrong(check, it)].map(|line| defuse(&one_line(&line))).join("\n"))
    });
    [opening.into()].into_iter().chain(lines).chain([closing.into()]).collect::<Vec<_>>().join("\n")
}

/// The needs that an occasion lacks.
pub fn missing(check: &Check, occasion: &Occasion) -> Vec<String> {
    let lacked = check.needs.iter().enumerate().filter(|(at, _)| occasion.missing >> at & 1 == 1);
    lacked.map(|(_, need)| described(need)).collect()
}

fn what_is_wrong(check: &Check, occasion: &Occasion) -> String {
    let any =
        |patterns: &[Pattern]| patterns.iter().map(described).collect::<Vec<_>>().join(", or ");
    let missing = missing(check, occasion).join("; ");
    if !missing.is_empty() && !check.after.is_empty() {
        format!("Missing after {}: {missing}.", any(&check.after))
    } else if !missing.is_empty() {
        format!("Missing before this: {missing}.")
    } else if check.unless.is_empty() {
        format!("Seen: {}.", any(&check.when))
    } else {
        format!("Seen: {}. The rule allows: {}.", any(&check.when), any(&check.unless))
    }
}

fn described(Pattern { subject, text, branch }: &Pattern) -> String {
    fn any(items: impl Iterator<Item = impl std::fmt::Display>) -> String {
        items.map(|it| format!("`{it}`")).collect::<Vec<_>>().join(" or ")
    }
    let mut words = match subject {
        Subject::Run(commands) => any(commands.iter().map(|it| it.text())),
        Subject::Edit(globs) => format!("an edit of {}", any(globs.iter())),
        Subject::Tool(names) => format!("a call of {}", any(names.iter())),
        Subject::Stop => "the end of a turn".into(),
    };
    if !text.is_empty() {
        words += &format!(" with text that matches {}", any(text.iter()));
    }
    if !branch.is_empty() {
        words += &format!(" on the branch {}", any(branch.iter()));
    }
    words
}
