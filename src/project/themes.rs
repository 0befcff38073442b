//! Which subjects really recur across summaries, in bounded space.
//!
//! Most of a summary is copied from the one before, so only a new wording counts as a mention.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::own_words::OwnWords;
use crate::fingerprint::Fingerprint;
use crate::memory::layers::Layers;
use crate::text::{self, Relation, Statement, Terms, statements};

const MAX_THEMES: usize = 160;
/// One long summary must not push out everything that came before it.
const MAX_NEW_THEMES: usize = 40;
const MAX_WORDINGS: usize = 8;
const MAX_TEXT_LENGTH: usize = 200;
const MAX_REPORTED: usize = 8;
/// A mention by the person counts as this many by a summary.
const PERSON: u32 = 2;
/// A mention keeps a theme for as long as this many summaries of being newer would.
const SUMMARIES_PER_MENTION: u32 = 4;

#[derive(Clone, PartialEq)]
pub struct Theme {
    pub text: String,
    /// Summaries that worded it anew.
    pub times_in_summaries: u32,
    pub times_said_by_person: u32,
    /// The number of the last summary that held it, in a new wording or an old one.
    pub last_seen: u32,
    pub wordings: Vec<Fingerprint>,
}

impl Theme {
    fn mentions(&self) -> u32 {
        self.times_in_summaries.saturating_add(self.times_said_by_person.saturating_mul(PERSON))
    }

    fn worth(&self) -> u32 {
        self.last_seen.saturating_add(self.mentions().min(8) * SUMMARIES_PER_MENTION)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Themes {
    pub summaries_seen: u32,
    pub list: Vec<Theme>,
}

struct Mention {
    text: String,
    terms: Terms,
    wording: Fingerprint,
    by_person: bool,
}

/// A theme while one summary is being read.
struct Tracked {
    theme: Theme,
    terms: Terms,
    counted: bool,
}

impl Themes {
    /// Counts what the summary and the excerpts say that the `previous` summary did not.
    pub fn observe(&mut self, previous: &str, layers: &Layers, own_words: &OwnWords) {
        self.summaries_seen = self.summaries_seen.saturating_add(1);
        let track = |theme: Theme| Tracked { terms: Terms::of(&theme.text), theme, counted: false };
        let mut tracked: Vec<Tracked> = self.list.drain(..).map(track).collect();
        let carried = statements(previous).into_iter().map(|line| wording(&line.text, false));
        let carried: FxHashSet<_> = carried.collect();

        let mut mentions = Vec::new();
        for (sentence, by_person) in candidates(layers) {
            let wording = wording(&sentence, by_person);
            if let Some(old) = tracked.iter_mut().find(|old| old.theme.wordings.contains(&wording))
            {
                old.theme.last_seen = self.summaries_seen;
            } else if !carried.contains(&wording) && !own_words.are_in(&sentence) {
                let text = text::head(&sentence, MAX_TEXT_LENGTH);
                mentions.push(Mention {
                    text: text.into(),
                    terms: Terms::of(text),
                    wording,
                    by_person,
                });
            }
        }

        // What is worded like a rule gets the room for new themes first.
        let (rules, others): (Vec<_>, Vec<_>) =
            mentions.into_iter().partition(|mention| mention.by_person || mention.terms.directive);
        let most = tracked.len() + MAX_NEW_THEMES;
        for mention in rules.into_iter().chain(others) {
            count(mention, &mut tracked, most, self.summaries_seen);
        }
        self.list = tracked.into_iter().map(|tracked| tracked.theme).collect();
        self.drop_weakest();
    }

    /// Makes the changes that led from `base` to `changed`, as if its summaries had come last.
    pub fn take_changes(&mut self, changed: &Self, base: &Self) {
        let offset = self.summaries_seen.saturating_sub(base.summaries_seen);
        if self == base {
            return self.clone_from(changed);
        }
        for theme in changed.list.iter().filter(|theme| theme.last_seen > base.summaries_seen) {
            self.list.retain(|own| own.text != theme.text);
            let last_seen = theme.last_seen.saturating_add(offset);
            self.summaries_seen = self.summaries_seen.max(last_seen);
            self.list.push(Theme { last_seen, ..theme.clone() });
        }
        self.drop_weakest();
    }

    fn drop_weakest(&mut self) {
        while self.list.len() > MAX_THEMES {
            let weakest = self.list.iter().enumerate().min_by_key(|(_, theme)| theme.worth());
            self.list.remove(weakest.map_or(0, |(place, _)| place));
        }
    }

    /// One line for each of the strongest themes that recur and are in the latest summary.
    pub fn report(&self) -> String {
        let recurs =
            |theme: &&Theme| theme.last_seen == self.summaries_seen && theme.mentions() > 1;
        let mut recurring: Vec<&Theme> = self.list.iter().filter(recurs).collect();
        // Routine work recurs most of all, so what is worded like a rule goes first.
        recurring.sort_by_cached_key(|theme| {
            let is_rule = theme.times_said_by_person > 0 || Terms::of(&theme.text).directive;
            Reverse((is_rule, theme.mentions()))
        });
        let line = |theme: &Theme| {
            let Theme { text, times_in_summaries: summaries, times_said_by_person: said, .. } =
                theme;
            format!("- {text} (summaries: {summaries}, said by the person: {said})\n")
        };
        recurring.into_iter().take(MAX_REPORTED).map(line).collect()
    }

    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.list.iter_mut().map(|theme| &mut theme.text)
    }

    pub fn is_within_limits(&self) -> bool {
        self.list.len() <= MAX_THEMES
            && self.list.iter().all(|theme| theme.wordings.len() <= MAX_WORDINGS)
    }
}

/// The sentences of the excerpts and the summary that could be themes, and whether the person
/// said each.
pub fn candidates(layers: &Layers) -> impl Iterator<Item = (String, bool)> {
    let excerpts = layers.excerpts.iter().map(|excerpt| (excerpt, true));
    excerpts.chain([(&layers.summary, false)]).flat_map(|(source, by_person)| {
        statements(source).into_iter().filter(could_be_theme).map(move |it| (it.text, by_person))
    })
}

/// A heading or a list of changed files comes back in every summary, and means nothing by it.
fn could_be_theme(Statement { text, prose, .. }: &Statement) -> bool {
    let paths = text.split(|char: char| !char.is_ascii_graphic()).filter(|word| word.contains('/'));
    *prose && 2 * paths.map(str::len).sum::<usize>() < text.len()
}

/// Digits are left out: "All 178 tests pass" is the same line as "All 181 tests pass".
pub fn wording(statement: &str, by_person: bool) -> Fingerprint {
    let mut letters = text::letters(statement);
    letters.retain(|char| !char.is_ascii_digit());
    Fingerprint::of(letters).and([by_person.into()])
}

fn count(mention: Mention, tracked: &mut Vec<Tracked>, most: usize, summary_number: u32) {
    let Mention { text, terms, wording, by_person } = mention;
    let overlaps = tracked.iter().enumerate().filter_map(|(place, old)| {
        let likeness = terms.compare(&old.terms)?;
        (likeness.relation == Relation::Same).then_some((likeness.overlap, place))
    });
    let place = overlaps.max().map_or(tracked.len(), |(_, place)| place);
    if place == tracked.len() && place < most && terms.weight > 0 {
        let theme = Theme {
            text,
            times_in_summaries: 0,
            times_said_by_person: 0,
            last_seen: summary_number,
            wordings: Vec::new(),
        };
        tracked.push(Tracked { theme, terms, counted: false });
    }
    let Some(Tracked { theme, counted, .. }) = tracked.get_mut(place) else { return };
    if by_person {
        theme.times_said_by_person = theme.times_said_by_person.saturating_add(1);
    } else if !std::mem::replace(counted, true) {
        theme.times_in_summaries = theme.times_in_summaries.saturating_add(1);
    }
    theme.last_seen = summary_number;
    theme.wordings.insert(0, wording);
    theme.wordings.truncate(MAX_WORDINGS);
}
