//! What the core needs to know about one message, whatever its format.

use super::Message;
use crate::tasks::{CallId, ToolOutput, read_id};
use crate::value::{Kind, Value, Word};

/// The part that a message plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing that a format knows.
    Unknown,
    /// No turn of the conversation: a system message, a host's note, or a reminder on its own.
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
    /// Its id as the host gave it, which may be absent.
    pub id: Value<'a>,
    /// The tool's name.
    pub name: Word,
    /// The arguments, as a record or as JSON text.
    pub input: Value<'a>,
}

impl Call<'_> {
    /// The id that the call's result will refer to.
    pub fn call_id(&self) -> CallId {
        CallId::new(read_id(self.id), &self.name)
    }
}

/// A tool result. Only those of task tools are ever opened.
#[derive(Clone, Copy)]
pub struct ToolResult<'a> {
    /// The id of its call as the host gave it, which may be absent.
    pub id: Value<'a>,
    holder: Value<'a>,
    open: fn(Value<'a>) -> ToolOutput<'a>,
}

impl<'a> ToolResult<'a> {
    /// The tool's name, in the formats that give it.
    pub fn name(&self) -> Word {
        self.holder.word("name")
    }

    /// The call that it answers.
    pub fn call_id(&self) -> CallId {
        if let Some(id) = read_id(self.id) {
            return CallId::new(Some(id), "");
        }
        let is_ollamas = self.holder.get("tool_name").exists();
        CallId::new(None, &self.holder.word(if is_ollamas { "tool_name" } else { "name" }))
    }

    /// What the tool gave back.
    pub fn output(&self) -> ToolOutput<'a> {
        let output = (self.open)(self.holder);
        // Hosts add a status to the results of any format.
        let has_failed = matches!(&*self.holder.word("status"), "failed" | "error");
        ToolOutput { is_error: output.is_error || has_failed, ..output }
    }
}

/// What was read from one message.
pub struct Reading<'a> {
    /// The part that the message plays.
    pub role: Role,
    /// A person wrote some of the message.
    pub from_person: bool,
    /// On an input: text has no place in it. On a reply: the provider takes only results next.
    pub blocks_text: bool,
    /// The host marks the message as the summary of a compaction.
    pub is_summary: bool,
    /// The text by which the message is recognised, if it has no call or result.
    pub text: Value<'a>,
    /// The further texts of a person's message.
    pub more_texts: Vec<Value<'a>>,
    /// Its calls.
    pub calls: Vec<Call<'a>>,
    /// Its results.
    pub results: Vec<ToolResult<'a>>,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        Self {
            role: Role::Unknown,
            from_person: false,
            blocks_text: false,
            is_summary: false,
            text: Value::ABSENT,
            more_texts: Vec::new(),
            calls: Vec::new(),
            results: Vec::new(),
        }
    }
}

impl<'a> Reading<'a> {
    /// Whether the message is a turn of the conversation.
    pub fn is_turn(&self) -> bool {
        matches!(self.role, Role::Input | Role::Reply | Role::ReplyItem)
    }

    pub(super) fn call(&mut self, id: Value<'a>, name: Word, input: Value<'a>) {
        self.calls.push(Call { id, name, input });
    }

    /// Notes a result, which `open` can get out of `holder`.
    pub(super) fn result(
        &mut self,
        id: Value<'a>,
        holder: Value<'a>,
        open: fn(Value<'a>) -> ToolOutput<'a>,
    ) {
        self.role = Role::Input;
        self.results.push(ToolResult { id, holder, open });
    }

    /// Notes a piece of a user message that is no tool result: a text, or absent for an image or file.
    pub(super) fn user_part(&mut self, text: Value<'a>) {
        let is_text = text.is(Kind::Text);
        if !is_text || text.own_length() > 0 {
            (self.role, self.from_person) = (Role::Input, true);
            if is_text && !self.text.exists() {
                self.text = text;
            } else if is_text {
                self.more_texts.push(text);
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

    /// Reads a reply's text. Reasoning is passed over, because hosts strip it from old replies.
    pub(super) fn reply(&mut self, role: Role, message: &Message<'a>) {
        let parts = message.parts.iter().filter(|part| part.is_text());
        let text = parts.map(|part| part.value.get("text")).find(|text| text.exists());
        (self.role, self.text) = (role, text.unwrap_or(message.content));
    }
}
