//! What a model is asked, one file for each question: how its prompt is made, and how the reply
//! is held to the instructions. `npm run eval` measures the hint's wording.

pub mod hint;
pub mod objection;
pub mod prompt;
mod remark;
pub mod revision;
pub mod rule;
pub mod sections;
pub mod summary;
