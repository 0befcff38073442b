//! The one store of what was said in a project, whether a live tap heard it or `learn` read it.

use rustc_hash::FxHashSet;

use crate::fingerprint::Fingerprint;

/// Masked words, kept once however often they were said.
#[derive(Clone, Default)]
pub struct Passage {
    pub text: String,
    /// Whether it came with a summary, and not in a message of the person's.
    pub from_summary: bool,
    /// Whether a model has been asked about it.
    pub is_judged: bool,
}

/// One time that a passage was said.
#[derive(Clone, Default)]
pub struct Saying {
    /// Its place in [`Evidence::passages`].
    pub passage: usize,
    /// Whether these are the person's own words. A host may pass some along with a summary.
    pub by_person: bool,
    /// The name of the transcript, or the host's key for the conversation.
    pub source: Fingerprint,
    /// The same for a conversation's forks and restarts.
    pub conversation: Fingerprint,
    /// The message or the wording. With `context`, it keeps a live saying from counting twice.
    pub message: Fingerprint,
    /// The messages just before it, or the summary that held it.
    pub context: Fingerprint,
    /// ISO 8601, or empty.
    pub time: String,
}

#[derive(Clone, Default)]
pub struct Evidence {
    pub passages: Vec<Passage>,
    /// In the order in which they were heard or read.
    pub sayings: Vec<Saying>,
}

impl Evidence {
    pub fn text(&self, passage: usize) -> &str {
        self.passages.get(passage).map_or("", |passage| &passage.text)
    }

    pub fn is_judged(&self, passage: usize) -> bool {
        self.passages.get(passage).is_some_and(|passage| passage.is_judged)
    }

    pub fn is_from_summary(&self, passage: usize) -> bool {
        self.passages.get(passage).is_some_and(|passage| passage.from_summary)
    }

    pub fn set_judged(&mut self, passage: usize, is_judged: bool) {
        self.passages.get_mut(passage).into_iter().for_each(|it| it.is_judged = is_judged);
    }

    /// Gives the place of a new passage.
    pub fn push(&mut self, text: &str, from_summary: bool) -> usize {
        self.passages.push(Passage { text: text.into(), from_summary, is_judged: false });
        self.passages.len() - 1
    }

    /// Keeps only the sayings that `is_kept` says yes to, and their passages, whose places change.
    /// Gives the old place of each passage that is left.
    pub fn retain(&mut self, mut is_kept: impl FnMut(usize, &Saying) -> bool) -> Vec<usize> {
        let sayings = std::mem::take(&mut self.sayings).into_iter().enumerate();
        self.sayings = sayings.filter(|(at, it)| is_kept(*at, it)).map(|(_, it)| it).collect();
        let used = distinct(self.sayings.iter().map(|saying| saying.passage).collect());
        let mut take = |place: &usize| self.passages.get_mut(*place).map(std::mem::take);
        self.passages = used.iter().map(|place| take(place).unwrap_or_default()).collect();
        for saying in &mut self.sayings {
            saying.passage = used.partition_point(|place| *place < saying.passage);
        }
        used
    }

    /// For each passage, the places of its sayings.
    pub fn by_passage(&self) -> Vec<Vec<usize>> {
        let mut by_passage = vec![Vec::new(); self.passages.len()];
        for (place, saying) in self.sayings.iter().enumerate() {
            by_passage.get_mut(saying.passage).into_iter().for_each(|list| list.push(place));
        }
        by_passage
    }
}

/// The first saying of each conversation.
pub fn one_per_conversation<'a>(sayings: impl IntoIterator<Item = &'a Saying>) -> Vec<&'a Saying> {
    let mut met = FxHashSet::default();
    sayings.into_iter().filter(|saying| met.insert(saying.conversation)).collect()
}

/// The items in order, each once.
pub fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
