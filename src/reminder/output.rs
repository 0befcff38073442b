//! The changes that turn the host's history into the request.

use std::rc::Rc;

use super::history::History;
use super::ledger::Sent;
use super::{Context, Options};
use crate::format::{self, Edit, Message, Template};
use crate::value::Value;

/// What the host does to a copy of its array. If there is nothing, it sends the array itself.
#[derive(Default)]
pub struct Output<'a> {
    /// At most one for a message.
    pub additions: Vec<Addition<'a>>,
    /// The positions of our hints, which are left out.
    pub removals: Vec<u32>,
}

/// One block and its place.
pub struct Addition<'a> {
    /// The message that it goes in, or after.
    pub position: usize,
    /// How.
    pub place: Place<'a>,
    /// The block.
    pub text: Rc<str>,
}

/// How a block joins a message.
pub enum Place<'a> {
    /// In a copy of it.
    Within(Edit<'a>),
    /// In a new user message after it.
    After {
        /// The new message.
        template: Template,
        /// One of the host's user messages whose class the new one takes, or absent.
        like: Value<'a>,
    },
}

impl<'a> Output<'a> {
    /// Leaves out the hints and adds nothing.
    pub(super) fn without_hints(messages: Value<'a>) -> Self {
        let is_hint = |at: &usize| Message::new(messages, *at).is_hint();
        let removals = (0..messages.len()).filter(is_hint).map(|at| at as u32).collect();
        Self { additions: Vec::new(), removals }
    }

    /// Every block sent so far, and the `new` one.
    pub(super) fn of(
        history: &History,
        new: Option<&Sent>,
        messages: Value<'a>,
        context: &Context<'_>,
        options: &Options,
    ) -> Self {
        let sent = history.ledger.sent();
        let (mut additions, mut parts) = (Vec::with_capacity(sent.len()), Vec::new());
        let (placement, mut like) = (context.model.placement(options.placement), None);
        for sent in sent.iter().chain(new) {
            let Some(&position) = history.layout.positions.get(sent.step) else { continue };
            let (position, text) = (position as usize, sent.text.clone());
            let message = Message::reusing(parts, messages, position);
            let edit =
                (!sent.is_continuation).then(|| format::place(&message, placement)).flatten();
            let place = edit.map(Place::Within).or_else(|| {
                let template = new_message(sent, &message, history, messages, context)?;
                let like = *like.get_or_insert_with(|| class_model(history, messages));
                Some(Place::After { template, like })
            });
            additions.extend(place.map(|place| Addition { position, place, text }));
            parts = message.parts;
        }
        Self { additions, removals: history.layout.hints.clone() }
    }
}

/// The message of its own that `sent` needs after `message`, unless it is there or may not be.
fn new_message<'a>(
    sent: &Sent,
    message: &Message<'a>,
    history: &History,
    messages: Value<'a>,
    context: &Context<'_>,
) -> Option<Template> {
    let (steps, positions) = (history.ledger.steps(), &history.layout.positions);
    let next = positions.get(sent.step + 1).map_or(messages.len(), |next| *next as usize);
    let mut between = *positions.get(sent.step)? as usize + 1..next;
    let is_there = between.any(|at| format::holds_block(&Message::new(messages, at), &sent.text));
    // The person wrote before a continuation was answered.
    let overtaken = steps.get(sent.step + 1).is_some_and(|next| !next.is_reply());
    if is_there || (overtaken && format::must_alternate(message, context.model)) {
        return None;
    }
    Some(format::user_message_after(message, context.format))
}

/// The person's first message if it is one of LangChain's, whose class a new message needs.
fn class_model<'a>(history: &History, messages: Value<'a>) -> Value<'a> {
    let mut steps = history.ledger.steps().iter().zip(&history.layout.positions);
    let human = steps.find(|(step, _)| step.is_human()).map(|(_, at)| messages.at(*at as usize));
    human.filter(|message| message.word("type") == "human").unwrap_or(Value::ABSENT)
}
