//! What the host says about one request.

use crate::digest::Digest;
use crate::error::Result;
use crate::fields::Field;
use crate::format::{Format, Model};
use crate::value::{Kind, MAX_WORD_LENGTH, Value};

const MAX_TOOLS: usize = 100_000;
const MAX_MODEL_NAME: usize = 2_048;

/// The second argument of a hook.
pub struct Context<'a> {
    pub(super) is_sub_agent: bool,
    pub(super) model: Model,
    pub(super) format: Option<&'static Format>,
    /// Set when the provider holds the history: a digest of the reply that this request follows.
    pub(super) server_cursor: Option<Digest>,
    pub(super) hold: bool,
    pub(super) aborted: bool,
    tools: Value<'a>,
}

impl<'a> Context<'a> {
    /// Reads the argument. Fields that are not ours are left alone, since hosts pass on their own.
    pub fn new(value: Value<'a>) -> Result<Self> {
        let context = Field::argument("context", value);
        if value.exists() && !value.is(Kind::Record) {
            return Err(context.must_be("an object"));
        }
        let tools = context.get("tools");
        if tools.value.exists() {
            tools.list(MAX_TOOLS, "names")?;
        }
        let server = context.get("serverHistory");
        let server_cursor = match server.value.kind() {
            Kind::Text => Some(server.value.digest(MAX_WORD_LENGTH)),
            _ => server.flag()?.unwrap_or(false).then_some(0),
        };
        let model = context.get("model").text(MAX_MODEL_NAME)?;
        Ok(Self {
            is_sub_agent: context
                .get("agent")
                .choice(&[("main", false), ("sub", true)])?
                .unwrap_or(false),
            model: model.map(|name| Model::named(&name)).unwrap_or_default(),
            format: Format::named(&context.get("format"))?,
            server_cursor,
            hold: context.get("hold").flag()?.unwrap_or(false),
            aborted: context.get("aborted").flag()?.unwrap_or(false),
            tools: value.get("tools"),
        })
    }

    /// Whether the request says which tools it offers.
    pub(super) fn names_tools(&self) -> bool {
        self.tools.exists()
    }

    /// Whether the request names its tools and `writer` is not among them.
    pub(super) fn lacks(&self, writer: &str) -> bool {
        self.names_tools() && !writer.is_empty() && !self.tools.includes(writer)
    }
}
