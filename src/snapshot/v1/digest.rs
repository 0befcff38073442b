//! The digests by which format 1 knows a message or a wording again. They never change.

use crate::fingerprint::Fingerprint;

/// 32 bits of FNV-1a.
pub type Digest = u32;

const SEED: Digest = 0x811c_9dc5;

/// Whether a stored fingerprint is really a digest, which has yet to be replaced.
pub fn is_digest(stored: Fingerprint) -> bool {
    (1..=u32::MAX.into()).contains(&stored.0)
}

/// Adds one number to a digest.
pub fn mix(digest: Digest, number: u32) -> Digest {
    (digest ^ number).wrapping_mul(0x0100_0193)
}

/// A digest of all of a text.
pub fn whole(text: &str) -> Digest {
    text.bytes().map(u32::from).fold(SEED, mix)
}

/// A digest of the length and of up to `samples` UTF-16 units, or 0 for an empty text.
///
/// Half of the samples come from the two ends, where texts made from one template differ.
pub fn sampled(text: &str, samples: usize) -> Digest {
    let units: Vec<u16> = text.encode_utf16().collect();
    let length = units.len();
    if length == 0 {
        return 0;
    }
    let edge = samples / 4;
    let stride = length.saturating_sub(2 * edge).div_ceil(2 * edge).max(1);
    let mut digest = mix(SEED, length as u32);
    let mut index = 0;
    while let Some(&unit) = units.get(index) {
        digest = mix(digest, unit.into());
        index = if index < edge || index + edge >= length {
            index + 1
        } else {
            (index + stride).min(length - edge)
        };
    }
    digest.max(1)
}
