//! Reads what the host stored for us, through serde.
//!
//! serde-wasm-bindgen's reader lets a throwing getter unwind through Rust and ignores unknown
//! fields; that one and serde_json's would each also take a fifth of the module's size budget.

use std::cell::Cell;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, Unexpected, Visitor};

use crate::error::{Code, Result};
use crate::fields::Field;
use crate::value::{Kind, Value};

/// The most that is read, counting each value as 8 and each character as 1.
pub const MAX_SIZE: usize = 64_000_000;
/// More fields than any stored record has.
const MAX_FIELDS: usize = 64;

/// The `T` in `field`. Damage is an error with `code` that says where it is.
pub fn read<T: DeserializeOwned>(field: &Field<'_>, code: Code) -> Result<T> {
    let room = Cell::new(MAX_SIZE);
    T::deserialize(Reader { value: field.value, room: &room }).map_err(|Damage(path, what)| {
        match room.get() {
            0 => field.too_large(MAX_SIZE, "bytes"),
            _ => code.error(format!("{}{path} is damaged: {what}", field.path())),
        }
    })
}

/// Where, and what.
#[derive(Debug)]
struct Damage(Box<str>, Box<str>);

type Read<T> = std::result::Result<T, Damage>;

impl Damage {
    fn within(self, key: &str) -> Self {
        Self([".", key, &self.0].concat().into(), self.1)
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.1)
    }
}

impl std::error::Error for Damage {}

impl de::Error for Damage {
    fn custom<T: fmt::Display>(what: T) -> Self {
        Self(Box::default(), what.to_string().into())
    }

    // The default quotes the value, which may be private and needs float formatting.
    fn invalid_type(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        Self::custom("wrong type")
    }

    fn invalid_value(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        Self::custom("wrong value")
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: Value<'a>,
    room: &'a Cell<usize>,
}

impl<'a> Reader<'a> {
    /// Checks the kind and pays for the value. One that is shared is paid for at each use.
    fn expect(self, kind: Kind) -> Read<()> {
        let length = if kind == Kind::Text { self.value.len() } else { 0 };
        self.room.set(self.room.get().saturating_sub(length.saturating_add(8)));
        if self.value.is(kind) && self.room.get() > 0 {
            Ok(())
        } else {
            Err(de::Error::custom("wrong type"))
        }
    }

    fn child<'de, S: DeserializeSeed<'de>>(self, value: Value<'a>, seed: S) -> Read<S::Value> {
        seed.deserialize(Self { value, ..self })
    }

    fn whole_number(self) -> Read<u64> {
        self.expect(Kind::Number)?;
        let number = self.value.number().filter(|number| *number as u64 as f64 == *number);
        number.map(|number| number as u64).ok_or_else(|| de::Error::custom("not a whole number"))
    }

    fn text(self) -> Read<String> {
        self.expect(Kind::Text)?;
        Ok(self.value.head(MAX_SIZE).unwrap_or_default())
    }

    fn fields(self) -> Read<Fields<'a>> {
        self.expect(Kind::Record)?;
        let mut rest = self.value.entries(MAX_FIELDS);
        // Stores turn null into undefined and back.
        rest.retain(|(_, value)| value.exists());
        Ok(Fields { reader: self, rest, key: String::new() })
    }

    /// A variant is its name, or a record with the name as its one key.
    fn variant(self) -> Read<Fields<'a>> {
        if !self.value.is(Kind::Text) {
            return self.fields();
        }
        Ok(Fields { reader: self, rest: vec![(self.text()?, Value::ABSENT)], key: String::new() })
    }
}

/// Serde methods that differ only in name.
macro_rules! alike {
    ($($method:ident)+, |$reader:ident, $visitor:ident| $body:expr) => {$(
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Read<V::Value> {
            let $reader = self;
            $body
        }
    )+};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Damage;

    alike!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64, |it, visitor| visitor.visit_u64(it.whole_number()?));
    alike!(deserialize_str deserialize_string, |it, visitor| visitor.visit_string(it.text()?));
    alike!(deserialize_ignored_any deserialize_unit, |_it, visitor| visitor.visit_unit());
    alike!(deserialize_bool, |it, visitor| {
        let is_true = it.value.is(Kind::True);
        it.expect(if is_true { Kind::True } else { Kind::False })?;
        visitor.visit_bool(is_true)
    });
    alike!(deserialize_option, |it, visitor| if it.value.exists() {
        visitor.visit_some(it)
    } else {
        visitor.visit_none()
    });
    alike!(deserialize_seq, |it, visitor| {
        it.expect(Kind::List)?;
        visitor.visit_seq(Items { reader: it, rest: 0..it.value.len() })
    });
    // Nothing that we store is of any other type, and without `any` nothing can recurse.
    alike!(deserialize_any, |_it, _visitor| Err(de::Error::custom("unsupported type")));

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_map(self.fields()?)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_enum(self.variant()?)
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 f32 f64 char bytes byte_buf unit_struct tuple_struct map identifier
    }
}

struct Items<'a> {
    reader: Reader<'a>,
    rest: std::ops::Range<usize>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Damage;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.rest
            .next()
            .map(|index| self.reader.child(self.reader.value.at(index), seed))
            .transpose()
    }
}

/// `reader` is at the value of `key`.
struct Fields<'a> {
    reader: Reader<'a>,
    rest: Vec<(String, Value<'a>)>,
    key: String,
}

impl Fields<'_> {
    fn advance(&mut self) -> Option<StrDeserializer<'_, Damage>> {
        (self.key, self.reader.value) = self.rest.pop()?;
        Some(StrDeserializer::new(&self.key))
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Damage;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.advance().map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(self.reader).map_err(|damage| damage.within(&self.key))
    }
}

impl<'de> de::EnumAccess<'de> for Fields<'_> {
    type Error = Damage;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Read<(S::Value, Self)> {
        let name = self.advance().ok_or_else(|| <Damage as de::Error>::custom("empty"))?;
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Fields<'_> {
    type Error = Damage;

    fn unit_variant(self) -> Read<()> {
        self.reader.expect(Kind::Absent)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        seed.deserialize(self.reader)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        de::Deserializer::deserialize_seq(self.reader, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_map(self.reader.fields()?)
    }
}
