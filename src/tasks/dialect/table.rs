//! The list of dialects.

use super::{Dialect, checklists, claude_tasks, codex, gemini_tracker, mastra, oh_my_opencode};
use super::{oh_my_pi, pi_example, rpiv, todos, vscode, yoi};

/// The first that takes a call reads it.
pub static DIALECTS: &[&Dialect] = &[
    &todos::DIALECT,
    &claude_tasks::DIALECT,
    &codex::DIALECT,
    &checklists::DIALECT,
    &vscode::DIALECT,
    &yoi::DIALECT,
    &mastra::DIALECT,
    &oh_my_opencode::DIALECT,
    &gemini_tracker::DIALECT,
    &rpiv::DIALECT,
    &pi_example::DIALECT,
    &oh_my_pi::DIALECT,
];
