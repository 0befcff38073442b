//! One named option or argument, and the wording of its errors.

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_path_to_error::Segment;

use super::copy::{Copier, Refusal};
use crate::error::{Code, Error, Result};
use crate::value::{Kind, Value};

/// The most that is copied for a snapshot, or for a project's decisions.
const MAX_STORED_SIZE: usize = 64_000_000;
/// The most that is copied for any other value: two layers at their longest, and their excerpts.
const MAX_ARGUMENT_SIZE: usize = 4_000_000;

/// One of the host's values, with the name that its errors give it.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// The value as the host gave it.
    pub value: Value<'a>,
    name: &'a str,
    code: Code,
}

impl<'a> Input<'a> {
    /// An argument of a hook or method.
    pub fn argument(name: &'a str, value: Value<'a>) -> Self {
        Self { value, name, code: Code::InvalidInput }
    }

    /// An option of a tap.
    pub fn option(name: &'a str, value: Value<'a>) -> Self {
        Self { value, name, code: Code::InvalidOption }
    }

    /// Something that the host stored for us.
    pub fn stored(name: &'a str, value: Value<'a>) -> Self {
        Self { value, name, code: Code::BadSnapshot }
    }

    /// The value as a `T`. Where it may be absent, ask for an `Option`.
    pub fn parse<T: DeserializeOwned>(self) -> Result<T> {
        self.deserialize(self.copier().copy(self.value, 0))
    }

    /// An object that may be absent, as a `T` whose fields all have defaults.
    pub fn record<T: DeserializeOwned>(self) -> Result<T> {
        self.deserialize(self.copier().record(self.fields()?, 0))
    }

    /// As [`record`](Self::record), for an object of the host's own: its other fields are not read.
    pub fn pick<T: DeserializeOwned>(self, keys: &[&'static str]) -> Result<T> {
        self.check_is_record()?;
        let fields = keys.iter().map(|key| ((*key).into(), self.value.get(key))).collect();
        self.deserialize(self.copier().record(fields, 0))
    }

    /// Checks that this is absent, or an object with no field but the `known` ones.
    pub fn only(self, known: &[&str]) -> Result<()> {
        match self.fields()?.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            None => Ok(()),
            // The options of a tap go by their own names.
            Some((key, _)) if (self.name, self.code) == ("options", Code::InvalidOption) => {
                Err(self.not_known(key, &known.join(", ")))
            }
            Some((key, _)) => {
                Err(self.not_known(&format!("{}.{key}", self.name), &known.join(", ")))
            }
        }
    }

    /// A string of at most `limit` UTF-16 units. A longer one is refused before it is copied.
    pub fn text(self, limit: usize) -> Result<Option<String>> {
        match self.value.kind() {
            Kind::Text if self.value.len() > limit => {
                Err(Error::too_large(self.name, limit, "characters"))
            }
            Kind::Text | Kind::Absent => Ok(self.value.head(limit)),
            _ => Err(self.must_be("a string")),
        }
    }

    /// A string as [`text`](Self::text) reads it, which has to be there and not be blank.
    pub fn words(self, limit: usize) -> Result<String> {
        let text = self.text(limit)?.filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| self.must_be("a string that is not empty"))
    }

    /// Checks that this is an array of at most `limit` items, without reading them.
    pub fn list(self, limit: usize, unit: &str) -> Result<Value<'a>> {
        match self.value.kind() {
            Kind::List if self.value.len() > limit => Err(Error::too_large(self.name, limit, unit)),
            Kind::List => Ok(self.value),
            _ => Err(self.must_be("an array")),
        }
    }

    /// The error "`<name>` must be `<expected>`".
    pub fn must_be(self, expected: &str) -> Error {
        self.code.error(format!("{} must be {expected}", self.name))
    }

    fn check_is_record(self) -> Result<()> {
        let is_record = matches!(self.value.kind(), Kind::Absent | Kind::Record);
        if is_record { Ok(()) } else { Err(self.must_be("an object")) }
    }

    fn fields(self) -> Result<Vec<(String, Value<'a>)>> {
        self.check_is_record()?;
        Ok(self.value.entries(10_000))
    }

    fn copier(self) -> Copier {
        let is_argument = self.code == Code::InvalidInput;
        Copier { room: if is_argument { MAX_ARGUMENT_SIZE } else { MAX_STORED_SIZE } }
    }

    fn deserialize<T: DeserializeOwned>(
        self,
        copy: std::result::Result<Json, Refusal>,
    ) -> Result<T> {
        let json = copy.map_err(|refusal| self.refuse(refusal))?;
        serde_path_to_error::deserialize(&json).map_err(|error| self.explain(&error))
    }

    fn path(self, keys: impl Iterator<Item = String>) -> String {
        [self.name.into()].into_iter().chain(keys).collect::<Vec<_>>().join(".")
    }

    fn refuse(self, refusal: Refusal) -> Error {
        match refusal {
            Refusal::TooDeep => self.must_be("plain data, not nested in itself or very deeply"),
            Refusal::TooLarge(keys) => Code::TooLarge.error(format!(
                "{} is too large: {} may hold {} characters in all",
                self.path(keys.into_iter().rev()),
                self.name,
                self.copier().room
            )),
        }
    }

    fn not_known(self, path: &str, choices: &str) -> Error {
        self.code.error(format!("{path} is not known; the choices are {choices}"))
    }

    /// Puts serde's message in our words, without the value at fault, which may be a secret.
    fn explain(self, error: &serde_path_to_error::Error<serde_json::Error>) -> Error {
        let path = self.path(error.path().iter().map(|segment| match segment {
            Segment::Seq { index } => index.to_string(),
            key => key.to_string(),
        }));
        let message = error.inner().to_string().replace('`', "");
        let expected = message.rsplit_once(", expected ").map(|(_, expected)| expected);
        let choices = expected.unwrap_or_default().replace("one of ", "").replace(" or ", ", ");
        if message.starts_with("over the limit") {
            return Code::TooLarge.error(format!("{path} is {message}"));
        }
        self.code.error(match (message.strip_prefix("missing field "), expected) {
            _ if self.code == Code::BadSnapshot && expected.is_none() => {
                format!("{path} is damaged: {message}")
            }
            _ if self.code == Code::BadSnapshot => format!("{path} is damaged: expected {choices}"),
            _ if message.starts_with("unknown field") => return self.not_known(&path, &choices),
            _ if message.starts_with("unknown variant") => {
                format!("{path} must be one of {choices}")
            }
            (Some(field), _) => format!("{path}.{field} must be given"),
            (_, Some("f64")) => format!("{path} must be a number"),
            (_, Some("a sequence")) => format!("{path} must be an array"),
            (_, Some("a map")) => format!("{path} must be an object"),
            (_, Some("string or map")) => format!("{path} must be a string"),
            (_, expected) => format!("{path} must be {}", expected.unwrap_or(&message)),
        })
    }
}
