//! The task tools in use, one file a family.

mod calls;
mod checklists;
mod claude_tasks;
mod codex;
mod codex_script;
mod definition;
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
use definition::{Answer, Dialect};
pub use results::read_result;
