//! Fields whose limits are checked as they are read. Give a struct `#[serde(expecting = "an
//! object")]`, and a check of your own a message that can follow "must be".

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A whole number of at least `LEAST`. `Infinity` is the largest one.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Count<const LEAST: u32>(pub u32);

impl<const LEAST: u32> TryFrom<f64> for Count<LEAST> {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = number.trunc() == number && number >= LEAST.into();
        fits.then_some(Self(number as u32)).ok_or(format!("a whole number of at least {LEAST}"))
    }
}

/// A string of at most `LIMIT` UTF-16 units.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Text<const LIMIT: usize>(pub String);

impl<const LIMIT: usize> TryFrom<String> for Text<LIMIT> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.encode_utf16().count() > LIMIT {
            return Err(format!("over the limit of {LIMIT} characters"));
        }
        Ok(Self(text))
    }
}

/// A feature that is given as `false`, as `true` or as its settings.
#[derive(Clone, Debug)]
pub struct Switch<T> {
    /// False only for `false`.
    pub is_on: bool,
    /// The defaults, unless an object was given.
    pub settings: T,
}

impl<T: Default> Default for Switch<T> {
    fn default() -> Self {
        Self { is_on: true, settings: T::default() }
    }
}

// An untagged enum would lose the name of a field at fault.
impl<'de, T: Default + Deserialize<'de>> Deserialize<'de> for Switch<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Default + Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Switch<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("false or an object")
            }

            fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Self::Value, E> {
                Ok(Switch { is_on, settings: T::default() })
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Self::Value, M::Error> {
                let settings = T::deserialize(MapAccessDeserializer::new(map))?;
                Ok(Switch { is_on: true, settings })
            }
        }

        input.deserialize_any(Either(PhantomData))
    }
}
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
