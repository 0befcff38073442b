//! What the host says about one request.

use serde::Deserialize;

use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::format::{Model, NamedFormat};
use crate::input::{Input, Text};
use crate::value::{MAX_WORD_LENGTH, Value};

const MAX_TOOLS: usize = 100_000;

/// Other fields of a context are ignored, since hosts pass on objects of their own.
const FIELDS: &[&str] =
    &["agent", "model", "format", "serverHistory", "hold", "aborted", "compacted"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields {
    agent: Agent,
    model: Text<2_048>,
    format: Option<NamedFormat>,
    server_history: Option<ServerHistory>,
    hold: bool,
    aborted: bool,
    compacted: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Agent {
    #[default]
    Main,
    Sub,
    /// A summariser is sent the main history, and can use that history's cache.
    #[serde(alias = "summarizer")]
    Summariser,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the id of a reply, true or false")]
enum ServerHistory {
    After(String),
    Is(bool),
}

/// The second argument of a hook.
pub struct Context<'a> {
    pub(super) agent: Agent,
    pub(super) model: Model,
    pub(super) format: Option<NamedFormat>,
    /// Set when the provider holds the history: the reply that this request follows.
    pub(crate) follows_reply: Option<Fingerprint>,
    pub(super) hold: bool,
    pub(super) aborted: bool,
    /// If this history does not go on from the last, it was compacted and not rewound.
    pub(super) compacted: bool,
    tools: Value<'a>,
}

impl<'a> Context<'a> {
    /// Reads the argument.
    pub fn new(value: Value<'a>) -> Result<Self> {
        let Fields { agent, model, format, server_history, hold, aborted, compacted } =
            Input::argument("context", value).pick(FIELDS)?;
        let tools = value.get("tools");
        if tools.exists() {
            Input::argument("context.tools", tools).list(MAX_TOOLS, "names")?;
        }
        let follows_reply = server_history.and_then(|history| match history {
            ServerHistory::After(id) => Some(Fingerprint::of(id)),
            ServerHistory::Is(is_held) => is_held.then(Fingerprint::default),
        });
        Ok(Self {
            agent,
            model: Model::named(&model.0),
            format,
            follows_reply,
            hold,
            aborted,
            compacted,
            tools,
        })
    }

    /// Whether the request says which tools it offers.
    pub(super) fn names_tools(&self) -> bool {
        self.tools.exists() && self.agent != Agent::Summariser
    }

    /// Whether the request names its tools and `writer` is not among them.
    pub(super) fn lacks(&self, writer: &str) -> bool {
        let is_writer = |tool: Value<'_>| tool.head(MAX_WORD_LENGTH + 1).as_deref() == Some(writer);
        self.names_tools() && !writer.is_empty() && !self.tools.items(MAX_TOOLS).any(is_writer)
    }
}
