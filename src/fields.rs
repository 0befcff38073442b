//! Reading options and arguments, with errors that name the field.

use crate::error::{Code, Error, Result};
use crate::value::{Kind, Value};

/// More names than any record of ours has, so a misspelt one is always reached.
const MAX_FIELDS: usize = 1_000;

/// A value with the name that its errors give it, such as `reminders.after`.
///
/// Every reader gives `None` for an absent value, so that `undefined` means the default.
#[derive(Clone)]
pub struct Field<'a> {
    /// The value as the host gave it.
    pub value: Value<'a>,
    parent: Option<&'a Field<'a>>,
    name: &'a str,
    code: Code,
}

impl<'a> Field<'a> {
    /// The options of a tap. Their fields are named without a prefix.
    pub fn options(value: Value<'a>) -> Self {
        Self { value, parent: None, name: "options", code: Code::InvalidOption }
    }

    /// An argument of a hook or method.
    pub fn argument(name: &'a str, value: Value<'a>) -> Self {
        Self { value, parent: None, name, code: Code::InvalidInput }
    }

    /// One field of this record.
    pub fn get(&'a self, key: &'static str) -> Self {
        self.child(key, self.value.get(key))
    }

    /// A value found inside this one.
    pub fn child(&'a self, name: &'a str, value: Value<'a>) -> Self {
        Self { value, parent: Some(self), name, code: self.code }
    }

    /// Its name in an error.
    pub fn path(&self) -> String {
        match self.parent {
            Some(Field { parent: None, code: Code::InvalidOption, .. }) | None => self.name.into(),
            Some(parent) => format!("{}.{}", parent.path(), self.name),
        }
    }

    /// The error "`<field>` must be `<expected>`".
    pub fn must_be(&self, expected: &str) -> Error {
        self.code.error(format!("{} must be {expected}", self.path()))
    }

    /// The error for a value that is past its limit.
    pub fn too_large(&self, limit: usize, unit: &str) -> Error {
        Error::too_large(&self.path(), limit, unit)
    }

    /// The fields of this record, or none if it is absent.
    pub fn entries(&self) -> Result<Vec<(String, Value<'a>)>> {
        match self.value.kind() {
            Kind::Absent | Kind::Record => Ok(self.value.entries(MAX_FIELDS)),
            _ => Err(self.must_be("an object")),
        }
    }

    /// Checks that this is absent, or a record with no field but the `known` ones.
    pub fn only(&self, known: &[&str]) -> Result<()> {
        match self.entries()?.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            None => Ok(()),
            Some((key, value)) => Err(self.code.error(format!(
                "{} is not known; the choices are {}",
                self.child(key, *value).path(),
                known.join(", ")
            ))),
        }
    }

    /// A boolean.
    pub fn flag(&self) -> Result<Option<bool>> {
        match self.value.kind() {
            Kind::Absent => Ok(None),
            Kind::True => Ok(Some(true)),
            Kind::False => Ok(Some(false)),
            _ => Err(self.must_be("true or false")),
        }
    }

    /// A finite number of at least `least`.
    pub fn number(&self, least: u32) -> Result<Option<f64>> {
        match self.value.number() {
            None if !self.value.exists() => Ok(None),
            Some(number) if number.is_finite() && number >= least.into() => Ok(Some(number)),
            _ => Err(self.must_be(&format!("a number of at least {least}"))),
        }
    }

    /// A whole number of at least `least`. `Infinity` is the largest one.
    pub fn count(&self, least: u32) -> Result<Option<u32>> {
        match self.value.number() {
            None if !self.value.exists() => Ok(None),
            Some(number) if number.trunc() == number && number >= least.into() => {
                Ok(Some(number as u32))
            }
            _ => Err(self.must_be(&format!("a whole number of at least {least}"))),
        }
    }

    /// A string of at most `limit` UTF-16 units. A longer one is refused before it is copied.
    pub fn text(&self, limit: usize) -> Result<Option<String>> {
        match self.value.kind() {
            Kind::Absent => Ok(None),
            Kind::Text if self.value.len() > limit => Err(self.too_large(limit, "characters")),
            Kind::Text => Ok(self.value.head(limit)),
            _ => Err(self.must_be("a string")),
        }
    }

    /// A string as [`text`](Self::text) reads it, which has to be there and not be blank.
    pub fn words(&self, limit: usize) -> Result<String> {
        let text = self.text(limit)?.filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| self.must_be("a string that is not empty"))
    }

    /// The length of an array of at most `limit` items, which has to be there.
    pub fn list(&self, limit: usize, unit: &str) -> Result<usize> {
        match (self.value.kind(), self.value.len()) {
            (Kind::List, length) if length > limit => Err(self.too_large(limit, unit)),
            (Kind::List, length) => Ok(length),
            _ => Err(self.must_be("an array")),
        }
    }

    /// One of the named `choices`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<Option<T>> {
        if !self.value.exists() {
            return Ok(None);
        }
        let given = self.value.head(64).unwrap_or_default();
        let found =
            choices.iter().find(|(name, _)| *name == given).map(|(_, choice)| Some(*choice));
        found.ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            self.must_be(&format!("one of {}", names.join(", ")))
        })
    }
}
