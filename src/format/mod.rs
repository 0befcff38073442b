//! Message formats, one file each: how to read a message, and where a reminder goes in it.
//!
//! Each message is told by its own shape. A plain one that several formats share is treated the
//! same by all of them, so the result never depends on what comes later in the history.

mod ai_sdk;
mod ai_sdk_ui;
mod anthropic;
mod bedrock;
mod definition;
mod gemini;
mod gemini_interactions;
mod langchain;
mod message;
mod model;
mod openai_agents;
mod openai_chat;
mod openai_responses;
mod pi;
mod place;
mod reading;
mod speech;
mod summary;
mod table;

pub use definition::Format;
pub use message::Message;
pub use model::{Model, Placement};
pub use place::{Key, MAX_PARTS, Place, Template};
pub use reading::{Call, Reading, Role, ToolResult};
pub use speech::{Speaker, holds_block, speech};
pub use table::{NamedFormat, must_alternate, place, read, user_message_after};
