//! The bounded [`Evidence`] of live conversations: how messages and summaries enter it, and what
//! the hint's prompt is told of them.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::evidence::{Evidence, Saying, distinct, one_per_conversation};
use super::own_words::OwnWords;
use crate::fingerprint::Fingerprint;
use crate::memory::layers::Layers;
use crate::text::matching::is_quoted;
use crate::text::{self, Statement, Terms, statements};

/// Messages kept, those without a quote included.
pub const MAX_MESSAGES: usize = 240;
/// Longer messages are mostly tasks and pasted text.
pub const MAX_QUOTE_LENGTH: usize = 300;
/// Counted in bytes, so that 7 Japanese characters weigh as much as 20 English ones.
const LEAST_QUOTE_BYTES: usize = 20;
/// A few letters are found in any two conversations, and prove nothing.
const LEAST_CITED_BYTES: usize = 10;
const CONVERSATIONS_BEFORE_REVIEW: usize = 3;
/// A review waits for one new quote to every this many old ones.
const JUDGED_PER_NEW: usize = 4;

/// A theme is a passage that came with a summary. Its sayings are its different wordings.
const MAX_THEMES: usize = 160;
/// One long summary must not push out everything that came before it.
pub const MAX_NEW_THEMES: usize = 40;
pub const MAX_WORDINGS: usize = 16;
const MAX_THEME_LENGTH: usize = 200;
const MAX_THEMES_REPORTED: usize = 8;

/// A message or a sentence that has yet to enter the evidence. If a message cannot be quoted,
/// `text` is empty, and it is kept only so that its turn counts once.
#[derive(Clone)]
pub struct Heard {
    pub text: String,
    pub saying: Saying,
}

/// A message as a quote, or nothing if it is too short, too long, code, or a host's markup.
pub fn quotable(message: &str) -> String {
    let line = text::one_line(message);
    let is_own_words = !line.starts_with('<') && !line.contains("```");
    let fits = line.len() >= LEAST_QUOTE_BYTES && text::length(message) <= MAX_QUOTE_LENGTH;
    if is_own_words && fits { line } else { String::new() }
}

/// The sentences that `layers` bring anew. Most of a summary is copied from the `previous` one.
pub fn new_sentences(previous: &str, layers: &Layers, own_words: &OwnWords) -> Vec<Heard> {
    let carried = statements(previous).into_iter().map(|line| wording(&line.text, false));
    let (carried, context): (FxHashSet<_>, _) =
        (carried.collect(), Fingerprint::of(&layers.summary));
    let heard = sentences(layers).filter_map(|(text, by_person)| {
        let message = wording(&text, by_person);
        let saying = Saying { by_person, message, context, ..Saying::default() };
        (!carried.contains(&message) && !own_words.are_in(&text)).then_some(Heard { text, saying })
    });
    heard.collect()
}

/// The sentences of the excerpts and the summary that could be themes, and whether the person
/// said each.
pub fn sentences(layers: &Layers) -> impl Iterator<Item = (String, bool)> {
    // A heading or a list of changed files comes back in every summary, and means nothing by it.
    let could_be_theme = |Statement { text, prose, .. }: &Statement| {
        let paths = text.split(|it: char| !it.is_ascii_graphic()).filter(|it| it.contains('/'));
        *prose && 2 * paths.map(str::len).sum::<usize>() < text.len()
    };
    let excerpts = layers.excerpts.iter().map(|excerpt| (excerpt, true));
    excerpts.chain([(&layers.summary, false)]).flat_map(move |(source, by_person)| {
        statements(source).into_iter().filter(could_be_theme).map(move |it| (it.text, by_person))
    })
}

/// Digits are left out: "All 178 tests pass" is the same line as "All 181 tests pass".
pub fn wording(statement: &str, by_person: bool) -> Fingerprint {
    let mut letters = text::letters(statement);
    letters.retain(|char| !char.is_ascii_digit());
    Fingerprint::of(letters).and([by_person.into()])
}

/// Whether `old` and `new` are one opening message, heard before and after the model's first reply.
/// Until that reply, a conversation is named by its opening message alone.
fn is_answered_opening(old: &Saying, new: &Saying) -> bool {
    let awaits_reply = |it: &Saying| it.conversation == it.message;
    awaits_reply(old)
        && !awaits_reply(new)
        && new.message == old.message
        && new.context == new.conversation
}

impl Evidence {
    pub fn is_within_live_limits(&self) -> bool {
        self.passages.len().max(self.sayings.len()) <= MAX_MESSAGES + MAX_THEMES * MAX_WORDINGS
    }

    /// Keeps a message once, however often it comes. Tells whether it is a new turn.
    pub fn add_message(&mut self, Heard { text, saying: mut new }: Heard) -> bool {
        let same = |old: &Saying| (old.message, old.context) == (new.message, new.context);
        let is_known = self.sayings.iter().any(same);
        let unanswered = self.sayings.iter().position(|old| is_answered_opening(old, &new));
        if let Some(old) = unanswered.map(|place| self.sayings.remove(place)) {
            self.sayings.extend((!is_known).then_some(Saying { passage: old.passage, ..new }));
            return false;
        }
        // An opening comes again with the first reply, even if a compaction has only kept it.
        if is_known || new.context == new.conversation && text.is_empty() {
            return false;
        }
        let known = self.passages.iter().position(|it| !it.from_summary && it.text == text);
        new.passage = known.unwrap_or_else(|| self.push(&text, false));
        self.set_judged(new.passage, false);
        self.sayings.push(new);
        let oldest = self.sayings.iter().position(|it| !self.is_from_summary(it.passage));
        if self.messages().count() > MAX_MESSAGES {
            self.retain(|place, _| Some(place) != oldest);
        }
        true
    }

    /// Counts each sentence towards the theme that it rewords, or starts a theme with it.
    pub fn add_sentences(&mut self, sentences: &[Heard]) {
        let themes = self.passages.iter().enumerate().filter(|(_, it)| it.from_summary);
        let mut themes: Vec<_> = themes.map(|(place, it)| (place, Terms::of(&it.text))).collect();
        let most = themes.len() + MAX_NEW_THEMES;
        let mut known: FxHashSet<_> = self.sayings.iter().map(|it| it.message).collect();
        let new = sentences.iter().filter(|it| known.insert(it.saying.message));
        let start = |it: &Heard| text::head(&it.text, MAX_THEME_LENGTH).to_owned();
        let mut new: Vec<_> = new.map(|it| (it, Terms::of(&start(it)))).collect();
        // What is worded like a rule gets the room for new themes first.
        new.sort_by_key(|(it, terms)| !(it.saying.by_person || terms.directive));
        for (heard, terms) in new {
            let passage = match themes.iter().find(|(_, theme)| terms.agrees_with(theme)) {
                Some((passage, _)) => *passage,
                None if themes.len() >= most || terms.weight == 0 => continue,
                None => {
                    themes.push((self.push(&start(heard), true), terms));
                    self.passages.len() - 1
                }
            };
            self.sayings.push(Saying { passage, ..heard.saying.clone() });
        }

        // The newest themes stay, and each wording makes a theme `MAX_THEMES` places newer.
        let mut themes = self.by_passage().into_iter().enumerate().collect::<Vec<_>>();
        themes.retain(|(passage, _)| self.is_from_summary(*passage));
        themes.sort_by_key(|(_, it)| Reverse(it.last().map(|at| at + it.len() * MAX_THEMES)));
        let dropped = themes.iter().enumerate().flat_map(|(rank, (_, sayings))| {
            sayings.iter().rev().skip(if rank < MAX_THEMES { MAX_WORDINGS } else { 0 })
        });
        let dropped: FxHashSet<_> = dropped.collect();
        self.retain(|place, _| !dropped.contains(&place));
    }

    /// One line for each of the strongest themes that recur and are in `layers`.
    pub fn themes_report(&self, layers: &Layers) -> String {
        let summary = Fingerprint::of(&layers.summary);
        let present: FxHashSet<_> = sentences(layers).map(|it| wording(&it.0, it.1)).collect();
        let mut lines = Vec::new();
        for (passage, places) in self.passages.iter().zip(self.by_passage()) {
            let sayings = || places.iter().filter_map(|place| self.sayings.get(*place));
            let said = sayings().filter(|it| it.by_person).count();
            let summaries = sayings().filter(|it| !it.by_person).map(|it| it.context);
            let summaries = distinct(summaries.collect()).len();
            // A mention by the person counts as two by a summary.
            let (text, mentions) = (&passage.text, summaries + 2 * said);
            let is_present = |it: &Saying| it.context == summary || present.contains(&it.message);
            if passage.from_summary && mentions > 1 && sayings().any(is_present) {
                let line =
                    format!("- {text} (summaries: {summaries}, said by the person: {said})\n");
                lines.push(((said > 0 || Terms::of(text).directive, mentions), line));
            }
        }
        // Routine work recurs most of all, so what is worded like a rule goes first.
        lines.sort_by_key(|(rank, _)| Reverse(*rank));
        lines.into_iter().take(MAX_THEMES_REPORTED).map(|(_, line)| line).collect()
    }

    /// Whether enough quotes are new to be worth a call of their own.
    pub fn is_review_due(&self) -> bool {
        let quotes = self.quotes();
        let passages = distinct(quotes.iter().map(|quote| quote.passage).collect());
        let judged = passages.iter().filter(|passage| self.is_judged(**passage)).count();
        passages.len() - judged >= (judged / JUDGED_PER_NEW).max(1)
            && one_per_conversation(quotes).len() >= CONVERSATIONS_BEFORE_REVIEW
    }

    /// The latest quotes that fit in `room`, by conversation. Nothing if only one has any.
    pub fn quotes_report(&self, mut room: usize) -> String {
        let mut quotes = self.quotes();
        let too_old = quotes.iter().rposition(|quote| {
            room = room.saturating_sub(text::length(self.text(quote.passage)) + "- \n".len());
            room == 0
        });
        quotes.drain(..too_old.map_or(0, |place| place + 1));
        let (firsts, mut report) = (one_per_conversation(quotes.clone()), String::new());
        for (number, first) in (1..).zip(&firsts).filter(|_| firsts.len() > 1) {
            report.push_str(&format!("Conversation {number}:\n"));
            for quote in quotes.iter().filter(|quote| quote.conversation == first.conversation) {
                report.push_str(&format!("- {}\n", self.text(quote.passage)));
            }
        }
        report
    }

    /// In how many conversations the person said any of the `cited` words.
    pub fn conversations_with(&self, cited: &[&str]) -> usize {
        let holds = |quote: &&Saying| {
            let text = self.text(quote.passage);
            cited.iter().any(|it| it.len() >= LEAST_CITED_BYTES && is_quoted(it, text))
        };
        one_per_conversation(self.quotes().into_iter().filter(holds)).len()
    }

    fn messages(&self) -> impl Iterator<Item = &Saying> {
        self.sayings.iter().filter(|saying| !self.is_from_summary(saying.passage))
    }

    /// The messages that have words. An unanswered opening that another conversation has too is
    /// left out, because it may be that conversation restarted.
    fn quotes(&self) -> Vec<&Saying> {
        let may_be_copy = |it| self.messages().any(|other| is_answered_opening(it, other));
        self.messages().filter(|it| !self.text(it.passage).is_empty() && !may_be_copy(it)).collect()
    }
}
