//! Learning from past conversations, driven by scripted replies. The command is tested in
//! `tests/js/learn`.
#![cfg(not(target_arch = "wasm32"))]

mod choosing;
mod deciding;
mod japanese;
mod remembering;
mod replies;
mod run;
mod sameness;
