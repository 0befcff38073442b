//! One project's state, shared by several taps.
//!
//! The stored state is the truth. A tap remembers the version that it last saw, so it can tell its
//! own changes and make them again on a newer version. The host reads and writes.

use super::base::Companion;
use crate::error::{Code, Result};
use crate::memory::outcome::Outcome;
use crate::memory::state::State;
use crate::project::Quote;
use crate::project::quotes::{MAX_QUOTE_LENGTH, MAX_QUOTES, quotable};

impl Companion {
    /// Makes it one of a project's taps.
    pub fn join_project(&mut self) {
        self.sharing.is_joined = true;
    }

    /// Whether it wants the person's messages. Their turns then count when the project has them.
    pub fn listens(&self) -> bool {
        self.sharing.is_joined && self.settings.has_model
    }

    /// How many characters of a message it needs, to tell a quote from a longer text.
    pub fn characters_to_hear(&self) -> usize {
        if self.settings.keeps_quotes { MAX_QUOTE_LENGTH + 2 } else { 0 }
    }

    /// Notes a message of the person's, for the next [`follow_project`](Self::follow_project).
    pub fn hear(&mut self, message: Quote) {
        if self.sharing.heard.len() >= MAX_QUOTES {
            self.sharing.heard.remove(0);
        }
        self.sharing.heard.push(message);
    }

    /// Hands over what was heard, as masked quotes.
    pub fn take_heard(&mut self) -> Vec<Quote> {
        let mut heard = std::mem::take(&mut self.sharing.heard);
        for quote in &mut heard {
            let fits = !quotable(&quote.text).is_empty();
            // Masked first, as the end of a line can be what marks a secret.
            quote.text = if fits { quotable(&self.masked(&quote.text)) } else { String::new() };
        }
        heard
    }

    /// Whether messages wait to be taken into the project.
    pub fn has_heard(&self) -> bool {
        !self.sharing.heard.is_empty()
    }

    /// Goes on from the project in `stored`, with this tap's own changes made again on it.
    pub fn follow_project(&mut self, stored: Option<State>) -> Result<()> {
        if stored.as_ref().is_some_and(|stored| !stored.is_within_limits()) {
            return Err(Code::BadSnapshot.error("snapshot holds more hint state than a tap can"));
        }
        let (own, sharing) = (&mut self.state.project, &mut self.sharing);
        let base = sharing.last_stored.replace(Box::default());
        if let Some(State { project: mut stored, .. }) = stored {
            if let Some(id) = sharing.unshown.as_deref()
                && own.suggestions.withdraw_if_in(
                    id,
                    base.as_deref().map(|it| &it.suggestions),
                    &stored.suggestions,
                )
            {
                sharing.was_withdrawn = true;
            }
            sharing.last_stored = Some(Box::new(stored.clone()));
            stored.take_changes(own, base.as_deref());
            *own = stored;
            self.state.mask(&self.secrets);
        }
        for quote in self.take_heard() {
            self.state.project.add_quote(quote);
        }
        Ok(())
    }

    /// Whether the stored project lacks something that this tap knows.
    pub fn has_unshared(&self) -> bool {
        self.has_heard() || self.sharing.last_stored.as_deref() != Some(&self.state.project)
    }

    /// Notes that the project was stored as it is now.
    pub fn project_stored(&mut self) {
        self.sharing.last_stored = Some(Box::new(self.state.project.clone()));
    }

    /// Ends the wait of a new hint. Gives what to tell instead if another tap made it first.
    pub fn withdrawal(&mut self) -> Option<Outcome> {
        self.sharing.unshown = None;
        std::mem::take(&mut self.sharing.was_withdrawn)
            .then(|| Outcome::held("hint-held", "repeat"))
    }

    /// Takes over the summary and the usage from a tap that worked on the project in its place.
    pub fn adopt_conversation(&mut self, State { conversation: mut other, .. }: State) {
        let own = &mut self.state.conversation;
        if other.summary == own.summary {
            other.since_summary = own.since_summary;
        }
        other.calls = std::mem::take(&mut own.calls);
        *own = other;
    }
}
