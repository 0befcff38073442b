//! Replaces the 32-bit digests in format 1's memory half with fingerprints.
//!
//! A snapshot does not hold the texts that they were made from, so each is replaced when its text
//! is seen again. Until then it is kept as it is, in later formats too.

use super::digest::{Digest, is_digest, mix, whole};
use crate::fingerprint::Fingerprint;
use crate::memory::conversation::LastAnswered;
use crate::memory::layers::Layers;
use crate::project::{State, recent};
use crate::text;

pub fn replace_digests(
    answered: &mut LastAnswered,
    project: &mut State,
    layers: &Layers,
    statement: &str,
) {
    let of_layers = || layers.texts().map(|text| of_words(text)).fold(0, mix);
    if answered.hint.is_some_and(|old| is_digest_of(old, of_layers)) {
        answered.hint = Some(layers.fingerprint(""));
    }
    if answered
        .objection
        .is_some_and(|old| is_digest_of(old, || mix(of_layers(), of_words(statement))))
    {
        answered.objection = Some(layers.fingerprint(statement));
    }

    let wordings = project.evidence.sayings.iter_mut().map(|saying| &mut saying.message);
    let mut old: Vec<_> = wordings.filter(|wording| is_digest(**wording)).collect();
    if old.is_empty() {
        return;
    }
    for (sentence, by_person) in recent::sentences(layers) {
        let digest = of_wording(&sentence, by_person);
        for wording in old.iter_mut().filter(|wording| wording.0 == u64::from(digest)) {
            **wording = recent::wording(&sentence, by_person);
        }
    }
}

fn is_digest_of(stored: Fingerprint, digest: impl FnOnce() -> Digest) -> bool {
    is_digest(stored) && stored.0 == u64::from(digest())
}

fn of_words(text: &str) -> Digest {
    text.split_whitespace().map(whole).fold(0, mix)
}

fn of_wording(sentence: &str, by_person: bool) -> Digest {
    let mut letters = text::letters(sentence);
    letters.retain(|char| !char.is_ascii_digit());
    mix(whole(&letters), by_person.into())
}
