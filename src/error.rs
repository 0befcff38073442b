//! The errors that a host can meet.

use std::fmt;

/// A result whose error carries one of the public codes.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of mistake was made. Hosts see it as `error.code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// An option is misspelt or has a wrong value.
    InvalidOption,
    /// An argument has the wrong shape.
    InvalidInput,
    /// An argument is past a documented limit.
    TooLarge,
    /// The same work is already under way.
    Busy,
    /// A snapshot is damaged or from a later release.
    BadSnapshot,
}

impl Code {
    /// The public spelling.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidOption => "INVALID_OPTION",
            Self::InvalidInput => "INVALID_INPUT",
            Self::TooLarge => "TOO_LARGE",
            Self::Busy => "BUSY",
            Self::BadSnapshot => "BAD_SNAPSHOT",
        }
    }

    /// An error of this kind. The message names the field at fault.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}

/// A refusal. The instance that returns one is left as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The kind of mistake.
    pub code: Code,
    /// What is wrong, and with which field.
    pub message: String,
}

impl Error {
    /// `field` is past its limit of `limit` `unit`.
    pub fn too_large(field: &str, limit: usize, unit: &str) -> Self {
        Code::TooLarge.error(format!("{field} is over the limit of {limit} {unit}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.code.name(), self.message)
    }
}

impl std::error::Error for Error {}
