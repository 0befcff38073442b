//! Taking in the words of a transcript, so that a message and a conversation each count once.

use std::collections::{HashMap, HashSet};

use super::notes::{Finding, MAX_SAYINGS, Notes, Transcript};
use super::passages;
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::memory::Companion;
use crate::text;
use crate::text::secrets::{MASK, names_inconspicuous_secret};
use crate::value::Value;

/// Nothing further into a message or a summary is read.
const MAX_TEXT_LENGTH: usize = 50_000;

/// Finds things in the notes: a transcript by its name or by an id in it, and a passage by its words.
#[derive(Default)]
pub struct Index(HashMap<Fingerprint, usize>);

fn text_in(record: Value, key: &'static str) -> String {
    record.get(key).head(MAX_TEXT_LENGTH).unwrap_or_default()
}

fn name_key(name: &str) -> Fingerprint {
    Fingerprint::of("name").and(name)
}

fn passage_key(passage: &str, from_summary: bool) -> Fingerprint {
    Fingerprint::of([from_summary.into()]).and(text::one_line(passage))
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

fn ids_of(transcript: &Transcript) -> impl Iterator<Item = Fingerprint> {
    transcript.ids.split(' ').filter_map(|id| u64::from_str_radix(id, 16).ok()).map(Fingerprint)
}

impl Index {
    pub fn of(notes: &Notes) -> Self {
        let mut index = HashMap::new();
        for (place, transcript) in notes.transcripts.iter().enumerate() {
            index.insert(name_key(&transcript.name), place);
            for id in ids_of(transcript) {
                index.insert(id, place);
            }
        }
        for (place, passage) in notes.evidence.passages.iter().enumerate() {
            index.insert(passage_key(&passage.text, passage.from_summary), place);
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
        if notes.is_full() {
            return Err(Error::too_large("the history", MAX_SAYINGS, "passages"));
        }
        let said = || words.get("said").items(usize::MAX);
        let mut keys: Vec<_> = said().map(|said| message_key(said, name)).collect();
        let session = text_in(words, "conversation");
        if !session.is_empty() && !keys.is_empty() {
            keys.push(Fingerprint::of("session").and(session));
        }

        let [source, folder] = ["source", "folder"].map(|key| text_in(words, key));
        let new = Transcript { name: name.into(), source, folder, ..Transcript::default() };
        let transcript = self.add_transcript(notes, new, &keys);
        let (mut messages, mut stamp) = (said(), stamp);
        for key in keys {
            let is_new = !self.0.contains_key(&key);
            self.add_id(notes, transcript, key);
            let Some(said) = messages.next() else { continue };
            // An old message is masked too, which teaches this run the secrets that it names.
            let text = text_in(said, "text");
            let masked = companion.masked(&text);
            // Secrets are never stored. With no stamp, each run reads the transcript to learn them.
            if masked.contains(MASK) && names_inconspicuous_secret(&text) {
                stamp = "";
            }
            if is_new {
                self.add_message(notes, companion, transcript, said, &masked);
            }
        }
        notes.transcripts.get_mut(transcript).into_iter().for_each(|it| it.stamp = stamp.into());
        Ok(())
    }

    /// Adds all that `notes` lack of `other` notes.
    pub fn absorb(&mut self, notes: &mut Notes, other: Notes) {
        let mut transcripts = HashMap::new();
        for transcript in &other.transcripts {
            let mut keys: Vec<_> = ids_of(transcript).collect();
            let own = keys.len();
            keys.extend(
                other.transcripts.get(transcript.conversation).map(|it| name_key(&it.name)),
            );
            let new = Transcript { ids: String::new(), ..transcript.clone() };
            let place = self.add_transcript(notes, new, &keys);
            keys.iter().take(own).for_each(|key| self.add_id(notes, place, *key));
            transcripts.insert(Fingerprint::of(&transcript.name), place);
        }
        let passages = other.evidence.passages.iter().map(|it| {
            let place = self.add_passage(notes, &it.text, it.from_summary);
            notes.evidence.set_judged(place, it.is_judged || notes.evidence.is_judged(place));
            place
        });
        let passages: Vec<_> = passages.collect();
        let known: HashSet<_> =
            notes.evidence.sayings.iter().map(|it| (it.passage, it.source)).collect();
        for saying in other.evidence.sayings {
            if let (Some(passage), Some(transcript)) =
                (passages.get(saying.passage), transcripts.get(&saying.source))
                && !known.contains(&(*passage, saying.source))
            {
                notes.add_saying(*passage, *transcript, saying.time);
            }
        }
        for finding in other.findings {
            let passages =
                finding.passages.iter().filter_map(|it| passages.get(*it)).copied().collect();
            notes.add_finding(Finding { passages, ..finding });
        }
    }

    /// The place of the transcript with that name. `keys` are the ids in it.
    fn add_transcript(
        &mut self,
        notes: &mut Notes,
        new: Transcript,
        keys: &[Fingerprint],
    ) -> usize {
        let place = self.place(name_key(&new.name), notes.transcripts.len());
        if let Some(known) = notes.transcripts.get_mut(place) {
            known.folder = new.folder.max(std::mem::take(&mut known.folder));
        } else {
            // A resumed or forked copy shares messages with its original.
            let original = keys.iter().find_map(|key| notes.transcripts.get(*self.0.get(key)?));
            let conversation = original.map_or(place, |original| original.conversation);
            notes.transcripts.push(Transcript { conversation, ..new });
        }
        place
    }

    fn add_id(&mut self, notes: &mut Notes, transcript: usize, id: Fingerprint) {
        if let (None, Some(it)) =
            (self.0.insert(id, transcript), notes.transcripts.get_mut(transcript))
        {
            it.ids.push_str(&format!("{:x} ", id.0));
        }
    }

    fn add_passage(&mut self, notes: &mut Notes, text: &str, from_summary: bool) -> usize {
        let key = passage_key(text, from_summary);
        *self.0.entry(key).or_insert_with(|| notes.evidence.push(text, from_summary))
    }

    /// Takes the text already `masked`, because a secret that is cut in two is not recognised.
    fn add_message(
        &mut self,
        notes: &mut Notes,
        companion: &mut Companion,
        transcript: usize,
        said: Value,
        masked: &str,
    ) {
        let from_summary = said.word("kind") == "summary";
        for text in if from_summary { passages::of_summary } else { passages::of_message }(masked) {
            let passage = self.add_passage(notes, &companion.masked_excerpt(text), from_summary);
            // What meant nothing when it was said once may be a rule when it is said again.
            if !notes.findings.iter().any(|it| it.passages.contains(&passage)) {
                notes.evidence.set_judged(passage, false);
            }
            notes.add_saying(passage, transcript, text_in(said, "time"));
        }
    }
}
