//! What the core needs to know about one message, whatever its format.

use std::borrow::Cow;

use super::{Message, Reader};
use crate::digest::Digest;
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

/// A tool call in a reply.
pub struct Call<'a> {
    /// What its result refers to.
    pub id: CallId,
    /// A digest of the tool's name.
    pub tool: Digest,
    /// The arguments, as a record or as JSON text.
    pub input: Value<'a>,
    holder: Value<'a>,
    name_key: &'static str,
}

impl<'a> Call<'a> {
    /// A call whose name is under `name_key` in `holder`.
    pub(super) fn new(
        id: CallId,
        holder: Value<'a>,
        name_key: &'static str,
        input: Value<'a>,
    ) -> Self {
        Self { id, tool: holder.word_digest(name_key), input, holder, name_key }
    }

    /// The tool's name.
    pub fn name(&self) -> Cow<'a, str> {
        self.holder.word(self.name_key)
    }

    /// A digest of its name, and of a little of its input where no id tells it from the next.
    pub fn digest(&self) -> Digest {
        if let CallId::Given(_) = self.id {
            return self.tool;
        }
        let fields = self.input.entries(8).into_iter().map(|(_, value)| value);
        // A sum, because stores reorder keys.
        let of_value =
            |value: Value<'_>| value.digest(32) ^ value.number().map_or(0, |it| it as u32);
        fields.chain([self.input]).map(of_value).fold(self.tool, u32::wrapping_add)
    }
}

/// A tool result. Only those of task tools are ever opened.
#[derive(Clone, Copy)]
pub struct ToolResult<'a> {
    /// The call that it answers.
    pub id: CallId,
    holder: Holder<'a>,
}

#[derive(Clone, Copy)]
enum Holder<'a> {
    Found(Value<'a>, fn(Value<'a>) -> ToolOutput<'a>),
    Skimmed { messages: Value<'a>, position: u32, nth: u16 },
}

impl<'a> ToolResult<'a> {
    /// The `nth` result of a message that has not been read yet.
    pub fn skimmed(id: Digest, messages: Value<'a>, position: usize, nth: usize) -> Self {
        let holder = Holder::Skimmed { messages, position: position as u32, nth: nth as u16 };
        Self { id: CallId::Given(id), holder }
    }

    /// What the tool gave back.
    pub fn output(&self) -> ToolOutput<'a> {
        match self.holder {
            Holder::Found(holder, open) => open(holder),
            Holder::Skimmed { messages, position, nth } => {
                let mut reader = Reader::default();
                let result = reader.read(messages, position as usize).results.get(usize::from(nth));
                result.map_or(ToolOutput::new(Value::ABSENT, false), Self::output)
            }
        }
    }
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
        self.results.push(ToolResult { id, holder: Holder::Found(holder, open) });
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
