//! Two more fields that are checked as they are read, like those of [`crate::input`].

use serde::Deserialize;

use crate::input::Text;

/// A [`Text`] that is not blank.
#[derive(Deserialize)]
#[serde(try_from = "Text<LIMIT>")]
pub struct Words<const LIMIT: usize>(pub String);

impl<const LIMIT: usize> TryFrom<Text<LIMIT>> for Words<LIMIT> {
    type Error = &'static str;

    fn try_from(Text(text): Text<LIMIT>) -> Result<Self, Self::Error> {
        if text.trim().is_empty() { Err("a string that is not empty") } else { Ok(Self(text)) }
    }
}

/// At most `LIMIT` items.
#[derive(Default, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub struct List<T, const LIMIT: usize>(pub Vec<T>);

impl<T, const LIMIT: usize> TryFrom<Vec<T>> for List<T, LIMIT> {
    type Error = String;

    fn try_from(items: Vec<T>) -> Result<Self, String> {
        (items.len() <= LIMIT)
            .then_some(Self(items))
            .ok_or(format!("over the limit of {LIMIT} items"))
    }
}
