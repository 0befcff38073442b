//! Options, arguments and snapshots: from the host's values to serde's derives, with errors that
//! name the field.

mod checked;
mod copy;
mod read;

pub use checked::{Count, List, Switch, Text, Words};
pub use read::Input;
