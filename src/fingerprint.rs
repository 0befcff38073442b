//! Hashes by which a message, a call or a wording is known again without being kept.

use xxhash_rust::xxh64::xxh64;

/// 64 bits of XXH64. Snapshots hold them, so what goes into one never changes within a format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    /// The fingerprint of a text, or of any bytes.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::default().and(bytes)
    }

    /// The fingerprint of all that went into this one, followed by `bytes`.
    pub fn and(self, bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh64(bytes.as_ref(), self.0))
    }

    /// The fingerprint of this one followed by `other`.
    pub fn join(self, other: Self) -> Self {
        self.and(other.0.to_le_bytes())
    }
}
