//! What a call does, in terms that all agents share.

use super::command::Command;
use crate::value::Value;

/// One thing that a call does.
pub struct Action<'a> {
    pub deed: Deed<'a>,
    /// The git branch at that moment, if it is known.
    pub branch: Option<String>,
}

pub enum Deed<'a> {
    Run(Command),
    /// A shell call that cannot be read, and so may have run anything.
    Unreadable,
    Edit(Edit),
    /// Any other tool, with its input.
    Tool(String, Value<'a>),
    Stop,
}

/// A write to a file in the project.
pub struct Edit {
    /// From the root of its work tree, with forward slashes.
    pub path: String,
    pub new_text: String,
    /// What that replaces, as far as the call shows.
    pub old_text: String,
}
