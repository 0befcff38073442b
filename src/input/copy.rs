//! A bounded JSON copy of one of the host's values.
//!
//! serde-wasm-bindgen cannot be given the value itself: a getter that throws would unwind through
//! Rust, a cycle would overflow the stack, and a misspelt field would go unnoticed.

use serde_json::{Map, Value as Json, json};

use crate::value::{Kind, Value};

const MAX_DEPTH: usize = 24;
/// What a value counts for, beside the characters of a text.
const VALUE_SIZE: usize = 8;

/// Why a value was not copied.
pub enum Refusal {
    /// The path to where the room ran out, innermost key first.
    TooLarge(Vec<String>),
    TooDeep,
}

pub struct Copier {
    pub room: usize,
}

impl Copier {
    pub fn copy(&mut self, value: Value<'_>, depth: usize) -> Result<Json, Refusal> {
        let size = if value.is(Kind::List) { VALUE_SIZE } else { 1 };
        let size = value.len().saturating_mul(size).saturating_add(VALUE_SIZE);
        self.room = self.room.checked_sub(size).ok_or(Refusal::TooLarge(Vec::new()))?;
        Ok(match value.kind() {
            Kind::List | Kind::Record if depth >= MAX_DEPTH => return Err(Refusal::TooDeep),
            Kind::List => {
                let items = value.items(usize::MAX).enumerate();
                items.map(|(at, item)| self.inner(at, item, depth)).collect::<Result<_, _>>()?
            }
            Kind::Record => self.record(value.entries(self.room / VALUE_SIZE + 1), depth)?,
            Kind::Text => value.head(value.len()).into(),
            Kind::True | Kind::False => value.is(Kind::True).into(),
            Kind::Absent => Json::Null,
            _ => match value.number() {
                Some(number) if number == (number as i64) as f64 => (number as i64).into(),
                Some(number) if !number.is_nan() => number.clamp(f64::MIN, f64::MAX).into(),
                // JSON has no word for a function or NaN, and no field of ours takes this shape.
                _ => json!([[null]]),
            },
        })
    }

    /// Absent fields are left out, so that `undefined` means the default.
    pub fn record(
        &mut self,
        fields: Vec<(String, Value<'_>)>,
        depth: usize,
    ) -> Result<Json, Refusal> {
        let mut record = Map::new();
        for (key, value) in fields.into_iter().filter(|(_, value)| value.exists()) {
            let copy = self.inner(&key, value, depth)?;
            record.insert(key, copy);
        }
        Ok(record.into())
    }

    fn inner(
        &mut self,
        key: impl ToString,
        value: Value<'_>,
        depth: usize,
    ) -> Result<Json, Refusal> {
        self.copy(value, depth + 1).map_err(|mut refusal| {
            if let Refusal::TooLarge(path) = &mut refusal {
                path.push(key.to_string());
            }
            refusal
        })
    }
}
