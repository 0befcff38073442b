//! A call of a task tool, and the raw output that answers it.

use serde::{Deserialize, Serialize};

use super::dialect::DialectId;
use super::{Change, Outcome};
use crate::digest::{self, Digest};
use crate::tag;
use crate::value::{Kind, Value};

/// Every character of a real call id is sampled.
const ID_SAMPLES: usize = 128;

/// What ties a result to its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallId {
    /// The host's id.
    Given(Digest),
    /// The tool's name, where the host has no ids: results then come in the order of the calls.
    Name(Digest),
}

impl CallId {
    /// The id in `id`, or else the one that the name in `holder` stands for.
    pub fn read(id: Value<'_>, holder: Value<'_>) -> Self {
        match (id.digest(ID_SAMPLES), id.number()) {
            (0, None) => Self::Name(digest::whole(&holder.word("name"))),
            (_, Some(number)) => Self::Given(number as u32),
            (digest, _) => Self::Given(digest),
        }
    }

    /// The digest, of whichever kind.
    pub fn digest(self) -> Digest {
        let (Self::Given(digest) | Self::Name(digest)) = self;
        digest
    }
}

/// One call of a task tool.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskCall {
    /// What its result will refer to.
    pub id: CallId,
    /// The tool as it was called. Empty when the list rode along on some other tool.
    pub tool: String,
    /// The dialect that reads its result.
    pub dialect: DialectId,
    /// What it asks for.
    pub change: Change,
    /// What its result said, once there is one.
    pub outcome: Option<Outcome>,
}

impl TaskCall {
    /// Whether it resets the idle count, as even a failed write does.
    pub fn writes(&self) -> bool {
        self.change != Change::Read
    }

    /// The tool, if this call is what the list now stems from.
    pub fn writer(&self) -> Option<&str> {
        let idle = matches!(self.change, Change::Read | Change::Unreadable);
        (!idle && self.outcome != Some(Outcome::Failed)).then_some(&self.tool)
    }

    /// Whether a result with this id would be its own.
    pub fn awaits(&self, id: CallId) -> bool {
        self.id == id && self.outcome.is_none()
    }

    /// Whether the two are one call, seen twice.
    pub fn same_as(&self, other: &Self) -> bool {
        match (self.id, other.id) {
            // Some providers number calls anew in each reply, so an id alone proves nothing.
            (CallId::Given(one), CallId::Given(another)) => {
                let either_unread = [self, other].iter().any(|it| it.change == Change::Unreadable);
                one == another && (either_unread || self.change == other.change)
            }
            _ => self.dialect == other.dialect && self.change == other.change,
        }
    }

    /// A digest of id and arguments, if it has an id of its own.
    pub fn key(&self) -> Option<Digest> {
        let CallId::Given(id) = self.id else { return None };
        Some(digest::mix(id, self.change.digest()))
    }
}

/// What a tool gave back.
#[derive(Clone, Copy)]
pub struct ToolOutput<'a> {
    /// What the model sees: a text, a list of parts or a record.
    pub content: Value<'a>,
    /// The same in structured form, where the host keeps that beside it.
    pub details: Value<'a>,
    /// Whether the host marked it as a failure.
    pub is_error: bool,
}

impl<'a> ToolOutput<'a> {
    /// An output with no details beside it.
    pub fn new(content: Value<'a>, is_error: bool) -> Self {
        Self { content, details: Value::ABSENT, is_error }
    }

    /// The start of its text, without reminders.
    pub fn text(&self, length: usize) -> String {
        let text = self.text_value();
        let mut head = text.head(length.min(text.own_length())).unwrap_or_default();
        head.truncate(tag::without_blocks(&head).len());
        head
    }

    /// Reads its structured form: the details, the record, or the text as JSON.
    pub fn with_data<T>(&self, read: impl FnOnce(Value<'_>) -> T) -> T {
        let text = self.text_value();
        let structured =
            [self.details, self.content.get("details"), self.content.at(0).get("json")];
        match structured.into_iter().find(|value| value.is(Kind::Record)) {
            Some(record) => read(record),
            None if self.content.is(Kind::Record) && !text.exists() => read(self.content),
            None if self.text(1) == "{" => text.with_parsed(read),
            None => read(Value::ABSENT),
        }
    }

    fn text_value(&self) -> Value<'a> {
        let parts = self.content.get("content");
        let holder = match self.content.kind() {
            Kind::Text => return self.content,
            Kind::List => self.content.at(0),
            _ if parts.is(Kind::List) => parts.at(0),
            _ => self.content,
        };
        holder.get("text")
    }
}
