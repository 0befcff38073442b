//! What the core needs to know about one message, whatever its format.

use super::{Call, Message, ToolResult};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
use crate::value::{Kind, Value};

/// The part that a message plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Not a turn of the conversation: a system message, a reminder on its own, or something odd.
    #[default]
    Aside,
    /// One of our hints.
    Hint,
    /// From the user or from tools.
    Input,
    /// A model's reply.
    Reply,
    /// A piece of a reply, in formats that spread one reply over several items.
    ReplyItem,
}

/// One message, read.
pub struct Reading<'a> {
    /// The part that it plays.
    pub role: Role,
    /// A person wrote some of it.
    pub human: bool,
    /// On a reply: the provider takes nothing but results next. On an input: text has no place in it.
    pub sealed: bool,
    /// The text by which it is known again, if it has no call or result.
    pub text: Value<'a>,
    /// Its calls.
    pub calls: Vec<Call<'a>>,
    /// Its results.
    pub results: Vec<ToolResult<'a>>,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        let (calls, results) = (Vec::new(), Vec::new());
        Self { role: Role::Aside, human: false, sealed: false, text: Value::ABSENT, calls, results }
    }
}

impl<'a> Reading<'a> {
    pub(super) fn clear(&mut self) {
        (self.role, self.human, self.sealed, self.text) =
            (Role::Aside, false, false, Value::ABSENT);
        self.calls.clear();
        self.results.clear();
    }

    /// Notes a call. `holder` has its `name`.
    pub(super) fn call(&mut self, id: CallId, holder: Value<'a>, input: Value<'a>) {
        self.calls.push(Call::new(id, holder, "name", input));
    }

    /// Notes a result, which `open` can get out of `holder`.
    pub(super) fn result(
        &mut self,
        id: CallId,
        holder: Value<'a>,
        open: fn(Value<'a>) -> ToolOutput<'a>,
    ) {
        self.role = Role::Input;
        self.results.push(ToolResult::new(id, holder, open));
    }

    /// Notes a piece of a user message that is no tool result: a text, or absent for an image or file.
    pub(super) fn user_part(&mut self, text: Value<'a>) {
        let is_text = text.is(Kind::Text);
        if !is_text || text.own_length() > 0 {
            (self.role, self.human) = (Role::Input, true);
            if is_text && !self.text.exists() {
                self.text = text;
            }
        }
    }

    /// Reads a user message with no tool result in it.
    pub(super) fn user(&mut self, message: &Message<'a>) {
        if message.content.is(Kind::Text) {
            self.user_part(message.content);
        }
        message.parts.iter().for_each(|part| self.user_part(part.value.get("text")));
    }

    /// Reads a reply's text, once its calls are noted.
    pub(super) fn reply(&mut self, role: Role, message: &Message<'a>) {
        self.role = role;
        if self.calls.is_empty() {
            // Reasoning is passed over because hosts strip it from old replies.
            let texts = message.parts.iter().filter(|part| is_text_part(part.kind));
            let text = texts.map(|part| part.value.get("text")).find(|text| text.exists());
            self.text = text.unwrap_or(message.content);
        }
    }
}

/// Whether a part of this type may hold words for the reader.
pub(super) fn is_text_part(kind: Keyword) -> bool {
    matches!(kind, Keyword::Text | Keyword::InputText | Keyword::OutputText | Keyword::Empty)
}
