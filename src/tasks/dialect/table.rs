//! The list of dialects.

use super::{Dialect, checklists, claude_tasks, codex, codex_script, gemini_tracker, mastra};
use super::{oh_my_opencode, oh_my_pi, pi_example, rpiv, todos, vscode, yoi};

/// The first dialect that takes a call reads it.
pub static DIALECTS: &[&Dialect] = &[
    &todos::DIALECT,
    &claude_tasks::DIALECT,
    &codex::DIALECT,
    &codex_script::DIALECT,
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
