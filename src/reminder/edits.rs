//! The changes that turn the host's history into the request.

use std::iter::from_fn;
use std::rc::Rc;

use serde::Serialize;

use super::Context;
use super::follow::Follower;
use super::log::Sent;
use crate::format::{self, Key, MAX_PARTS, Message, Place, Placement, Template};
use crate::value::{Kind, Value};

/// LangChain's user message, for a host that keeps its fields without its class.
const HUMAN_MESSAGE: Template = r#"{"type":"human","content":"$"}"#;

/// One change to a copy of the host's array. Without any, the host sends the array itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    /// The message that is changed, or that a new one follows.
    pub position: usize,
    /// The path from that message to the value that changes.
    pub path: Vec<Key>,
    /// What is done there.
    pub action: Action,
    /// The block that is added.
    pub block: Rc<str>,
}

/// The kinds of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    /// Adds a blank line and the block to a string.
    Append,
    /// Replaces a value by its JSON text, a blank line and the block; an absent one by the block.
    AppendToJson {
        /// The new `type` of the record that holds the value.
        new_type: Option<&'static str>,
    },
    /// Adds a part to a list.
    Push {
        /// The part.
        template: Template,
    },
    /// Adds a message.
    Insert {
        /// The message.
        template: Template,
        /// The position of a message whose class it takes.
        like: Option<usize>,
    },
    /// Leaves the message out.
    Remove,
}

fn removal(position: usize) -> Edit {
    Edit { position, path: Vec::new(), action: Action::Remove, block: "".into() }
}

/// Leaves out our hints and adds nothing.
pub fn without_hints(messages: Value<'_>) -> Vec<Edit> {
    let is_hint = |at: &usize| Message::new(messages.at(*at)).is_hint();
    (0..messages.len()).filter(is_hint).map(removal).collect()
}

/// A request whose messages the log is up to date with.
pub struct Request<'a> {
    pub follower: &'a Follower,
    pub messages: Value<'a>,
    pub context: &'a Context<'a>,
    pub placement: Placement,
}

impl Request<'_> {
    /// Adds every block sent so far and the `new` one, and leaves out our hints. In order of position.
    pub fn edits(&self, new: Option<&Sent>) -> Vec<Edit> {
        let blocks = self.follower.log.sent().iter().chain(new);
        let mut hints = self.follower.positions.hints.iter().copied().peekable();
        let mut edits = Vec::new();
        for addition in blocks.filter_map(|sent| self.add(sent)) {
            edits.extend(from_fn(|| hints.next_if(|at| *at < addition.position)).map(removal));
            edits.push(addition);
        }
        edits.extend(hints.map(removal));
        edits
    }

    /// Gives `None` where the block is there already, as when our output is fed back in.
    fn add(&self, sent: &Sent) -> Option<Edit> {
        let position = *self.follower.positions.turns.get(sent.message)?;
        let message = Message::new(self.messages.at(position));
        let place = match sent.is_continuation {
            true => Place::NewMessage,
            false => format::place(&message, self.context.model, self.placement),
        };
        let (path, action) = match place {
            Place::Text(text) => {
                let is_needed =
                    text.value.is(Kind::Text) && !text.value.ends_with_block(&sent.text);
                is_needed.then_some((text.path, Action::Append))?
            }
            // The host may have put anything in the place of an old message.
            Place::Json(_, _) if !message.value.is(Kind::Record) => return None,
            Place::Json(value, new_type) => (value.path, Action::AppendToJson { new_type }),
            Place::Parts(parts, template) => {
                // A cache marker may have been put after the block.
                let mut last_two = parts.value.items(MAX_PARTS).rev().take(2);
                let is_there = last_two.any(|part| part.get("text").ends_with_block(&sent.text));
                let is_needed = !is_there && parts.value.len() <= MAX_PARTS;
                is_needed.then_some((parts.path, Action::Push { template }))?
            }
            Place::NewMessage => (Vec::new(), self.new_message(sent, &message, position)?),
        };
        Some(Edit { position, path, action, block: sent.text.clone() })
    }

    /// The message of its own that `sent` needs after `message`, unless it is there or may not be.
    fn new_message(&self, sent: &Sent, message: &Message<'_>, position: usize) -> Option<Action> {
        let (logged, positions) = (self.follower.log.messages(), &self.follower.positions.turns);
        let next = positions.get(sent.message + 1).copied().unwrap_or(self.messages.len());
        let mut between = (position + 1..next).map(|at| Message::new(self.messages.at(at)));
        let is_there = between.any(|message| format::holds_block(&message, &sent.text));
        // The person wrote before a continuation was answered.
        let overtaken = logged.get(sent.message + 1).is_some_and(|next| !next.is_reply);
        if is_there || (overtaken && format::must_alternate(message, self.context.model)) {
            return None;
        }
        let persons = logged.iter().zip(positions).find(|(logged, _)| logged.from_person);
        let like =
            persons.map(|(_, at)| *at).filter(|at| self.messages.at(*at).word("type") == "human");
        let template = match like {
            Some(_) => HUMAN_MESSAGE,
            None => format::user_message_after(message, self.context.format),
        };
        Some(Action::Insert { template, like })
    }
}
