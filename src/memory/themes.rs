//! Which subjects really recur across summaries, in bounded space.
//!
//! Most of a summary is copied from the one before, so only a new wording counts as a mention.

use serde::{Deserialize, Serialize};

use super::language::{Relation, Statement, Terms, statements, text};
use crate::digest::{self, Digest};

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

#[derive(Clone, Serialize, Deserialize)]
struct Theme {
    text: String,
    /// Summaries that worded it anew.
    summaries: u32,
    /// Times that the person said it.
    said: u32,
    /// The last round that held it, in a new wording or an old one.
    seen: u32,
    wordings: Vec<Digest>,
}

impl Theme {
    fn mentions(&self) -> u32 {
        self.summaries.saturating_add(self.said.saturating_mul(PERSON))
    }

    fn worth(&self) -> u32 {
        self.seen.saturating_add(self.mentions().min(8) * SUMMARIES_PER_MENTION)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Themes {
    /// Counts the summaries observed.
    round: u32,
    themes: Vec<Theme>,
}

struct Mention {
    text: String,
    terms: Terms,
    wording: Digest,
    by_person: bool,
}

/// A theme while one summary is being read.
struct Tracked {
    theme: Theme,
    terms: Terms,
    counted: bool,
}

impl Themes {
    /// Counts what `summary` and `excerpts` say anew. Whatever `is_ours` is no evidence.
    pub fn observe(
        &mut self,
        previous: &str,
        summary: &str,
        excerpts: &[String],
        is_ours: &dyn Fn(&str) -> bool,
    ) {
        self.round = self.round.saturating_add(1);
        let track = |theme: Theme| Tracked { terms: Terms::of(&theme.text), theme, counted: false };
        let mut tracked: Vec<Tracked> = self.themes.drain(..).map(track).collect();
        let carried = Wordings::of(previous);

        let mut mentions = Vec::new();
        let said = excerpts.iter().map(|excerpt| (excerpt.as_str(), true));
        for (source, by_person) in said.chain([(summary, false)]) {
            for statement in statements(source).into_iter().filter(could_be_theme) {
                let text = text::head(&statement.text, MAX_TEXT_LENGTH);
                let wording = wording(&statement.text, by_person);
                let old = tracked.iter_mut().find(|old| old.theme.wordings.contains(&wording));
                if let Some(old) = old {
                    old.theme.seen = self.round;
                } else if !carried.contains(wording) && !is_ours(&statement.text) {
                    let terms = Terms::of(text);
                    mentions.push(Mention { text: text.into(), terms, wording, by_person });
                }
            }
        }

        // What is worded like a rule gets the room for new themes first.
        let (rules, others): (Vec<_>, Vec<_>) =
            mentions.into_iter().partition(|mention| mention.by_person || mention.terms.directive);
        let most = tracked.len() + MAX_NEW_THEMES;
        for mention in rules.into_iter().chain(others) {
            count(mention, &mut tracked, most, self.round);
        }
        self.themes = tracked.into_iter().map(|tracked| tracked.theme).collect();
        while self.themes.len() > MAX_THEMES {
            let weakest = self.themes.iter().enumerate().min_by_key(|(_, theme)| theme.worth());
            self.themes.remove(weakest.map_or(0, |(place, _)| place));
        }
    }

    /// One line for each of the strongest themes that recur and are in the latest summary.
    pub fn report(&self) -> String {
        let mut recurring: Vec<((bool, u32), &Theme)> = Vec::new();
        for theme in &self.themes {
            if theme.seen == self.round && theme.mentions() > 1 {
                // Routine work recurs most of all, so what is worded like a rule goes first.
                let rank = (theme.said > 0 || Terms::of(&theme.text).directive, theme.mentions());
                let place = recurring.partition_point(|(ahead, _)| *ahead >= rank);
                recurring.insert(place, (rank, theme));
            }
        }
        let line = |(_, Theme { text, summaries, said, .. }): (_, &Theme)| {
            format!("- {text} (summaries: {summaries}, said by the person: {said})\n")
        };
        recurring.into_iter().take(MAX_REPORTED).map(line).collect()
    }

    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.themes.iter_mut().map(|theme| &mut theme.text)
    }

    pub fn is_sound(&self) -> bool {
        self.themes.len() <= MAX_THEMES
            && self.themes.iter().all(|theme| theme.wordings.len() <= MAX_WORDINGS)
    }
}

/// A heading or a list of changed files comes back in every summary, and means nothing by it.
fn could_be_theme(Statement { text, prose }: &Statement) -> bool {
    let paths = text.split(|char: char| !char.is_ascii_graphic()).filter(|word| word.contains('/'));
    *prose && 2 * paths.map(str::len).sum::<usize>() < text.len()
}

/// Digits are left out: "All 178 tests pass" is the same line as "All 181 tests pass".
fn wording(statement: &str, by_person: bool) -> Digest {
    let mut letters = text::letters(statement);
    letters.retain(|char| !char.is_ascii_digit());
    digest::mix(digest::whole(&letters), by_person.into())
}

/// The wordings of one summary. A set from the standard library would add much to the wasm.
struct Wordings(Vec<Vec<Digest>>);

impl Wordings {
    const BUCKETS: usize = 509;

    fn of(summary: &str) -> Self {
        let mut buckets = vec![Vec::new(); Self::BUCKETS];
        for wording in statements(summary).iter().map(|line| wording(&line.text, false)) {
            let bucket = buckets.get_mut(wording as usize % Self::BUCKETS);
            if let Some(bucket) = bucket.filter(|bucket| !bucket.contains(&wording)) {
                bucket.push(wording);
            }
        }
        Self(buckets)
    }

    fn contains(&self, wording: Digest) -> bool {
        self.0.get(wording as usize % Self::BUCKETS).is_some_and(|bucket| bucket.contains(&wording))
    }
}

fn count(mention: Mention, tracked: &mut Vec<Tracked>, most: usize, round: u32) {
    let Mention { text, terms, wording, by_person } = mention;
    let overlaps = tracked.iter().enumerate().filter_map(|(place, old)| {
        let likeness = terms.compare(&old.terms)?;
        (likeness.relation == Relation::Same).then_some((likeness.overlap, place))
    });
    let place = overlaps.max().map_or(tracked.len(), |(_, place)| place);
    if place == tracked.len() && place < most && terms.weight > 0 {
        let theme = Theme { text, summaries: 0, said: 0, seen: round, wordings: Vec::new() };
        tracked.push(Tracked { theme, terms, counted: false });
    }
    let Some(Tracked { theme, counted, .. }) = tracked.get_mut(place) else { return };
    if by_person {
        theme.said = theme.said.saturating_add(1);
    } else if !std::mem::replace(counted, true) {
        theme.summaries = theme.summaries.saturating_add(1);
    }
    theme.seen = round;
    theme.wordings.insert(0, wording);
    theme.wordings.truncate(MAX_WORDINGS);
}
