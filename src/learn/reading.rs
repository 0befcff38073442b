//! Taking in the words of a transcript, so that a message and a conversation each count once.

use std::collections::HashMap;

use super::notes::{Notes, Passage, Saying, Transcript};
use super::passages;
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::memory::Companion;
use crate::text;
use crate::value::Value;

/// Nothing further into a message or a summary is read.
const MAX_TEXT_LENGTH: usize = 50_000;
/// Keeps the notes within what a host reads back.
const MAX_SAYINGS: usize = 60_000;

/// Finds things in the notes: a transcript by its name or by an id in it, and a passage by its words.
#[derive(Default)]
pub struct Index(HashMap<Fingerprint, usize>);

fn text_in(record: Value, key: &'static str) -> String {
    record.get(key).head(MAX_TEXT_LENGTH).unwrap_or_default()
}

fn name_key(name: &str) -> Fingerprint {
    Fingerprint::of("name").and(name)
}

fn passage_key(passage: &str, by_person: bool) -> Fingerprint {
    Fingerprint::of([by_person.into()]).and(text::one_line(passage))
}

/// Some hosts' ids are only unique within a file, and some messages have none.
fn message_key(said: Value, name: &str) -> Fingerprint {
    let (id, time) = (text_in(said, "id"), text_in(said, "time"));
    let place = match (id.is_empty(), time.is_empty()) {
        (true, true) => name,
        (true, false) => &time,
        _ => &id,
    };
    Fingerprint::of(place).and(text_in(said, "text"))
}

impl Index {
    pub fn of(notes: &Notes) -> Self {
        let mut index = HashMap::new();
        for (place, transcript) in notes.transcripts.iter().enumerate() {
            index.insert(name_key(&transcript.name), place);
            for id in transcript.ids.split(' ').filter_map(|id| u64::from_str_radix(id, 16).ok()) {
                index.insert(Fingerprint(id), place);
            }
        }
        for (place, passage) in notes.passages.iter().enumerate() {
            index.insert(passage_key(&passage.text, passage.by_person), place);
        }
        Self(index)
    }

    pub fn transcript(&self, name: &str) -> Option<usize> {
        self.0.get(&name_key(name)).copied()
    }

    /// The place known for `key`, which is `otherwise` from now on if there was none.
    fn place(&mut self, key: Fingerprint, otherwise: usize) -> usize {
        *self.0.entry(key).or_insert(otherwise)
    }

    /// Adds what is new in the `words` of a transcript.
    pub fn read(
        &mut self,
        notes: &mut Notes,
        companion: &mut Companion,
        (name, stamp): (&str, &str),
        words: Value,
    ) -> Result<()> {
        if notes.sayings.len() >= MAX_SAYINGS {
            return Err(Error::too_large("the history", MAX_SAYINGS, "passages"));
        }
        let said = || words.get("said").items(usize::MAX);
        let mut keys: Vec<_> = said().map(|said| message_key(said, name)).collect();
        let session = text_in(words, "conversation");
        if !session.is_empty() && !keys.is_empty() {
            keys.push(Fingerprint::of("session").and(session));
        }

        let transcript = self.place(name_key(name), notes.transcripts.len());
        if transcript == notes.transcripts.len() {
            // A resumed or forked copy shares messages with its original.
            let original = keys.iter().find_map(|key| notes.transcripts.get(*self.0.get(key)?));
            let conversation = original.map_or(transcript, |original| original.conversation);
            let (name, source) = (name.into(), text_in(words, "source"));
            notes.transcripts.push(Transcript {
                name,
                source,
                conversation,
                ..Transcript::default()
            });
        }

        let mut ids = String::new();
        let mut messages = said();
        for key in keys {
            let said = messages.next();
            if self.0.insert(key, transcript).is_none() {
                ids.push_str(&format!("{:x} ", key.0));
                said.into_iter().for_each(|said| self.add(notes, companion, transcript, said));
            }
        }
        if let Some(transcript) = notes.transcripts.get_mut(transcript) {
            transcript.ids.push_str(&ids);
            transcript.stamp = stamp.into();
        }
        Ok(())
    }

    fn add(
        &mut self,
        notes: &mut Notes,
        companion: &mut Companion,
        transcript: usize,
        said: Value,
    ) {
        // Masked before it is cut, as half a secret would not be known again.
        let text = companion.masked(&text_in(said, "text"));
        let by_person = said.word("kind") != "summary";
        let chosen = if by_person { passages::of_message } else { passages::of_summary }(&text);
        for text in chosen {
            let passage = self.place(passage_key(text, by_person), notes.passages.len());
            match notes.passages.get_mut(passage) {
                None => {
                    notes.passages.push(Passage { text: text.into(), by_person, judged: false })
                }
                // What meant nothing when it was said once may be a rule when it is said again.
                Some(known) => {
                    let cited = notes.findings.iter().any(|it| it.passages.contains(&passage));
                    known.judged &= cited;
                }
            }
            notes.sayings.push(Saying { passage, transcript, time: text_in(said, "time") });
        }
    }
}
