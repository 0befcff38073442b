//! A call of a task tool, and the raw output that answers it.

use serde::{Deserialize, Serialize};

use super::dialect::DialectId;
use super::{Change, Outcome};
use crate::digest::{self, Digest};
use crate::value::{Kind, Value};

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
    /// The id under `key` in `holder`, or else the one that its name stands for.
    pub fn read(holder: Value<'_>, key: &'static str) -> Self {
        Self::given(holder, key).unwrap_or_else(|| Self::named(holder))
    }

    /// The id under `key` in `holder`, if there is one.
    #[inline]
    pub fn given(holder: Value<'_>, key: &'static str) -> Option<Self> {
        match holder.digest_of(key) {
            0 => holder.get(key).number().map(|number| Self::Given(number as u32)),
            digest => Some(Self::Given(digest)),
        }
    }

    /// The id that the `name` in `holder` stands for.
    pub fn named(holder: Value<'_>) -> Self {
        Self::Name(holder.word_digest("name"))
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
        (!self.change.is_void() && self.outcome != Some(Outcome::Failed)).then_some(&self.tool)
    }

    /// Whether a result with this id would be its own.
    pub fn awaits(&self, id: CallId) -> bool {
        self.id == id && self.outcome.is_none()
    }

    /// Whether it is `other` and has no result yet. Closer than an id, which a name may stand in for.
    pub fn awaits_as(&self, other: &Self) -> bool {
        self.outcome.is_none() && self.same_as(other)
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
        text.head(length.min(text.own_length())).unwrap_or_default()
    }

    /// Reads its structured form: the details, the record, or the text as JSON.
    ///
    /// `head` is the start of that text, which saves parsing what is plainly no JSON.
    pub fn with_data<T>(&self, head: &str, read: impl FnOnce(Value<'_>) -> T) -> T {
        let text = self.text_value();
        let structured =
            [self.details, self.content.get("details"), self.content.at(0).get("json")];
        match structured.into_iter().find(|value| value.is(Kind::Record)) {
            Some(record) => read(record),
            None if self.content.is(Kind::Record) && !text.exists() => read(self.content),
            None if head.starts_with('{') => text.with_parsed(read),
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
