//! Frozen types: the shapes that users have stored, declared apart from those that the code uses.
//!
//! Renaming a field of the code then fails to compile here, instead of changing a format. Mend it
//! by renaming the frozen field too, with `#[serde(rename)]` to keep its stored name.

use crate::fingerprint::Fingerprint;

/// The stored form of `Live`.
pub trait Frozen<Live> {
    /// What to store for `live`.
    fn freeze(live: &Live) -> Self;
    /// What was stored.
    fn thaw(self) -> Live;
}

macro_rules! stored_as_they_are {
    ($($plain:ty),+) => {$(
        impl Frozen<$plain> for $plain {
            fn freeze(live: &Self) -> Self {
                live.to_owned()
            }
            fn thaw(self) -> Self {
                self
            }
        }
    )+};
}

stored_as_they_are!(bool, u32, usize, String);

impl<Live, T: Frozen<Live>> Frozen<Option<Live>> for Option<T> {
    fn freeze(live: &Option<Live>) -> Self {
        live.as_ref().map(T::freeze)
    }
    fn thaw(self) -> Option<Live> {
        self.map(T::thaw)
    }
}

impl<Live, T: Frozen<Live>> Frozen<Vec<Live>> for Vec<T> {
    fn freeze(live: &Vec<Live>) -> Self {
        live.iter().map(T::freeze).collect()
    }
    fn thaw(self) -> Vec<Live> {
        self.into_iter().map(T::thaw).collect()
    }
}

impl<Live, T: Frozen<Live>> Frozen<(usize, Live)> for (usize, T) {
    fn freeze((at, live): &(usize, Live)) -> Self {
        (*at, T::freeze(live))
    }
    fn thaw(self) -> (usize, Live) {
        (self.0, self.1.thaw())
    }
}

/// A digest of format 1. As a fingerprint it matches nothing until it is replaced.
impl Frozen<Fingerprint> for u32 {
    fn freeze(live: &Fingerprint) -> Self {
        live.0 as u32
    }
    fn thaw(self) -> Fingerprint {
        Fingerprint(self.into())
    }
}

/// A fingerprint as format 2 stores it.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hex(Fingerprint);

impl TryFrom<String> for Hex {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(|bits| Self(Fingerprint(bits)))
    }
}

impl From<Hex> for String {
    fn from(Hex(fingerprint): Hex) -> Self {
        format!("{:x}", fingerprint.0)
    }
}

impl Frozen<Fingerprint> for Hex {
    fn freeze(live: &Fingerprint) -> Self {
        Self(*live)
    }
    fn thaw(self) -> Fingerprint {
        self.0
    }
}

/// Declares frozen types, each `for` the type that it stores, with the conversions both ways.
///
/// A struct that lacks some of the live fields names what fills them: `for Live { … } else EXPR`.
/// An enum names the values of each variant, `Add(tasks: Vec<Task>)`, and has an `else` for live
/// variants that it lacks. Only formats that are no longer written need either.
macro_rules! frozen {
    () => {};
    (
        $(#[$meta:meta])* struct $name:ident for $live:ty {
            $($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)?
        } $(else $rest:expr)?; $($more:tt)*
    ) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an object")]
        $(#[$meta])*
        pub struct $name { $($(#[$field_meta])* pub $field: $type),+ }

        impl $crate::snapshot::frozen::Frozen<$live> for $name {
            fn freeze(live: &$live) -> Self {
                Self { $($field: $crate::snapshot::frozen::Frozen::freeze(&live.$field)),+ }
            }
            fn thaw(self) -> $live {
                type Live = $live;
                Live { $($field: $crate::snapshot::frozen::Frozen::thaw(self.$field),)+ $(..$rest)? }
            }
        }
        frozen! { $($more)* }
    };
    (
        $(#[$meta:meta])* enum $name:ident for $live:ty {
            $($(#[$variant_meta:meta])* $variant:ident $(($($value:ident: $type:ty),+))?),+ $(,)?
        } $(else $other:expr)?; $($more:tt)*
    ) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        $(#[$meta])*
        pub enum $name { $($(#[$variant_meta])* $variant $(($($type),+))?),+ }

        impl $crate::snapshot::frozen::Frozen<$live> for $name {
            fn freeze(live: &$live) -> Self {
                type Live = $live;
                match live {$(
                    Live::$variant $(($($value),+))? => Self::$variant
                        $(($($crate::snapshot::frozen::Frozen::freeze($value)),+))?,
                )+ $(_ => $other)?}
            }
            fn thaw(self) -> $live {
                type Live = $live;
                match self {$(
                    Self::$variant $(($($value),+))? => Live::$variant
                        $(($($crate::snapshot::frozen::Frozen::thaw($value)),+))?,
                )+}
            }
        }
        frozen! { $($more)* }
    };
}

pub(super) use frozen;
