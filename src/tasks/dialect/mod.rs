//! The task tools in use, one file a family.

mod calls;
mod checklists;
mod claude_tasks;
mod codex;
mod codex_script;
mod gemini_tracker;
mod js_tokens;
mod mastra;
mod oh_my_opencode;
mod oh_my_pi;
mod pi_example;
mod refusals;
mod results;
mod rpiv;
mod sub_agents;
mod table;
mod todos;
mod vscode;
mod yoi;

pub use calls::Dialects;
pub use results::read_result;
use table::{Answer, Dialect};
