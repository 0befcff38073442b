//! Format 1 of `learn`'s notes. A number in it is a place in one of its lists.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::frozen::{Frozen, frozen};
use crate::error::{Code, Result};
use crate::fingerprint::Fingerprint;
use crate::input::Input;
use crate::learn::notes::{self, Notes};
use crate::project::evidence::{self, Evidence};
use crate::value::Value;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    transcripts: Vec<Transcript>,
    passages: Vec<Passage>,
    sayings: Vec<Saying>,
    findings: Vec<Finding>,
    saved: Vec<(String, usize)>,
}

#[derive(Serialize, Deserialize)]
struct Passage {
    text: String,
    by_person: bool,
    judged: bool,
}

#[derive(Serialize, Deserialize)]
struct Saying {
    passage: usize,
    transcript: usize,
    time: String,
}

frozen! {
    struct Transcript for notes::Transcript {
        name: String,
        source: String,
        stamp: String,
        conversation: usize,
        ids: String,
        #[serde(default, skip_serializing_if = "String::is_empty")] folder: String,
    };
    struct Finding for notes::Finding {
        rule: String,
        passages: Vec<usize>,
        memory_line: String,
        contradicts: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")] is_personal: bool,
    };
}

pub fn read(stored: Value) -> Result<Notes> {
    if stored.get("version").number() != Some(1.0) {
        return Err(Code::BadSnapshot.error("notes are not in format 1"));
    }
    let Stored { transcripts, passages, sayings, findings, saved, .. } =
        Input::stored("notes", stored).parse()?;
    let passages = passages.into_iter().map(|Passage { text, by_person, judged }| {
        evidence::Passage { text, from_summary: !by_person, is_judged: judged }
    });
    let evidence = Evidence { passages: passages.collect(), sayings: Vec::new() };
    let mut notes =
        Notes { transcripts: transcripts.thaw(), evidence, findings: findings.thaw(), saved };
    sayings.into_iter().for_each(|it| notes.add_saying(it.passage, it.transcript, it.time));
    Ok(notes)
}

pub fn write(Notes { transcripts, evidence, findings, saved }: &Notes) -> impl Serialize + use<> {
    let names = transcripts.iter().map(|transcript| Fingerprint::of(&transcript.name));
    let places: FxHashMap<_, _> = names.zip(0..).collect();
    let passages = evidence.passages.iter().map(|it| Passage {
        text: it.text.clone(),
        by_person: !it.from_summary,
        judged: it.is_judged,
    });
    let sayings = evidence.sayings.iter().map(|it| Saying {
        passage: it.passage,
        transcript: places.get(&it.source).copied().unwrap_or_default(),
        time: it.time.clone(),
    });
    Stored {
        version: 1,
        transcripts: Frozen::freeze(transcripts),
        passages: passages.collect(),
        sayings: sayings.collect(),
        findings: Frozen::freeze(findings),
        saved: saved.clone(),
    }
}
