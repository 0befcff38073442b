//! The person's latest short messages, from all conversations. The model judges what recurs in them.

use crate::fingerprint::Fingerprint;
use crate::text;
use crate::text::matching::is_quoted;

/// Messages kept, those without a quote included.
pub const MAX_QUOTES: usize = 240;
/// Longer messages are mostly tasks and pasted text.
pub const MAX_QUOTE_LENGTH: usize = 300;
/// Counted in bytes, so that 7 Japanese characters weigh as much as 20 English ones.
const LEAST_BYTES: usize = 20;
/// A few letters are found in any two conversations, and prove nothing.
const LEAST_CITED_BYTES: usize = 10;
const CONVERSATIONS_BEFORE_REVIEW: usize = 3;
/// A review waits for one new quote to every this many old ones.
const JUDGED_PER_NEW: usize = 4;

/// One message. The three fingerprints are those of [`crate::reminder::Said`].
#[derive(Clone, PartialEq)]
pub struct Quote {
    /// What was said.
    pub message: Fingerprint,
    /// What it followed.
    pub context: Fingerprint,
    /// How its conversation opened.
    pub conversation: Fingerprint,
    /// Empty if the message is no quote. It is then kept only so that its turn counts once.
    pub text: String,
    /// Whether the model has been asked about it.
    pub is_judged: bool,
}

impl Quote {
    fn is_opening(&self) -> bool {
        self.context == self.conversation
    }

    fn awaits_reply(&self) -> bool {
        self.conversation == self.message
    }

    /// Whether it is `other`, or could be, now that the first reply has come.
    fn answers(&self, other: &Self) -> bool {
        other.awaits_reply()
            && self.message == other.message
            && self.is_opening()
            && !self.awaits_reply()
    }
}

/// A message as a quote, or nothing if it is too short, too long, code, or a host's markup.
pub fn quotable(message: &str) -> String {
    let line = text::one_line(message);
    let is_own_words = !line.starts_with('<') && !line.contains("```");
    let fits = line.len() >= LEAST_BYTES && text::length(message) <= MAX_QUOTE_LENGTH;
    if is_own_words && fits { line } else { String::new() }
}

#[derive(Clone, Default, PartialEq)]
pub struct Quotes {
    /// Oldest first.
    pub list: Vec<Quote>,
}

impl Quotes {
    /// Keeps a message once, however often it comes. Tells whether it is a new turn.
    pub fn add(&mut self, mut new: Quote) -> bool {
        let unanswered = self.list.iter().position(|old| new.answers(old));
        if let Some(old) = unanswered.map(|place| self.list.remove(place)) {
            new = Quote { text: old.text, is_judged: old.is_judged || new.is_judged, ..new };
        }
        let is_same = |old: &&mut Quote| (old.message, old.context) == (new.message, new.context);
        if let Some(old) = self.list.iter_mut().find(is_same) {
            old.is_judged |= new.is_judged;
            return false;
        }
        // It comes again with the first reply, even if a compaction has only kept it.
        if new.is_opening() && new.text.is_empty() {
            return false;
        }
        if self.list.len() >= MAX_QUOTES {
            self.list.remove(0);
        }
        self.list.push(new);
        unanswered.is_none()
    }

    /// Whether enough is new to be worth a call of its own.
    pub fn is_review_due(&self) -> bool {
        let quotes = self.evidence();
        let judged = quotes.iter().filter(|quote| quote.is_judged).count();
        quotes.len() - judged >= (judged / JUDGED_PER_NEW).max(1)
            && conversations(&quotes).len() >= CONVERSATIONS_BEFORE_REVIEW
    }

    pub fn note_judged(&mut self) {
        self.list.iter_mut().for_each(|quote| quote.is_judged = true);
    }

    /// The latest quotes that fit in `room`, by conversation. Nothing if only one has any.
    pub fn report(&self, mut room: usize) -> String {
        let mut quotes = self.evidence();
        let too_old = quotes.iter().rposition(|quote| {
            room = room.saturating_sub(text::length(&quote.text) + "- \n".len());
            room == 0
        });
        quotes.drain(..too_old.map_or(0, |place| place + 1));
        let (conversations, mut report) = (conversations(&quotes), String::new());
        for (number, conversation) in (1..).zip(&conversations).filter(|_| conversations.len() > 1)
        {
            report.push_str(&format!("Conversation {number}:\n"));
            for quote in quotes.iter().filter(|quote| quote.conversation == *conversation) {
                report.push_str(&format!("- {}\n", quote.text));
            }
        }
        report
    }

    /// In how many conversations the person said any of the `cited` words.
    pub fn conversations_with(&self, cited: &[&str]) -> usize {
        let mut quotes = self.evidence();
        quotes.retain(|quote| {
            cited.iter().any(|it| it.len() >= LEAST_CITED_BYTES && is_quoted(it, &quote.text))
        });
        conversations(&quotes).len()
    }

    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.list.iter_mut().map(|quote| &mut quote.text)
    }

    /// Until its reply comes, an opening that is known already may be a restart.
    fn evidence(&self) -> Vec<&Quote> {
        let may_be_copy =
            |it: &Quote| it.awaits_reply() && self.list.iter().any(|other| other.answers(it));
        self.list.iter().filter(|quote| !quote.text.is_empty() && !may_be_copy(quote)).collect()
    }
}

fn conversations(quotes: &[&Quote]) -> Vec<Fingerprint> {
    let mut found = Vec::new();
    for quote in quotes {
        if !found.contains(&quote.conversation) {
            found.push(quote.conversation);
        }
    }
    found
}
