//! Assertions that several scenarios make.

use shouldertap::error::{Code, Result};

/// Asserts that `text` holds these `parts`, in this order.
#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let rest = parts.iter().try_fold(text, |rest, part| Some(rest.split_once(part)?.1));
    assert!(rest.is_some(), "{parts:?} are not in {text:?}");
}

/// Asserts an error with this `code`, whose message names the `cause`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, code: Code, cause: &str) {
    let error = result.err().expect("it was accepted");
    assert!(error.code == code && error.message.contains(cause), "{error}");
}
