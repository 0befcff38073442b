//! Where a reminder goes after tool results, which depends on the model more than on the format.

use serde::Deserialize;

/// Which of the two places after tool results is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    /// Whichever is safe for the format's own provider.
    #[default]
    #[serde(rename = "auto")]
    ByFormat,
    /// As user text after all results. Claude distrusts instructions inside a result.
    AfterResults,
    /// At the end of the last result: the one place that no provider is known to refuse.
    InsideResult,
}

/// The families of models that need different treatment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// Not given, or not known.
    #[default]
    Unknown,
    /// Anthropic's.
    Claude,
    /// Claude under a model name of Bedrock, which refuses two user messages in a row.
    ClaudeOnBedrock,
    /// Refuses a user message after a tool message or after another user message.
    Mistral,
    /// Refuses user text after results, or drops the loop's reasoning at it.
    Other,
}

const FAMILIES: [(Model, &[&str]); 3] = [
    (
        Model::Mistral,
        &["mistral", "mixtral", "ministral", "codestral", "devstral", "magistral", "pixtral"],
    ),
    // These are tried before Claude: a distilled model has both names, and keeps its own template.
    (
        Model::Other,
        &[
            "qwen", "qwq", "deepseek", "kimi", "gemini", "gemma", "gpt", "glm", "llama", "minimax",
            "nova",
        ],
    ),
    (Model::Claude, &["claude", "opus", "sonnet", "haiku", "fable", "mythos"]),
];

impl Model {
    /// The family of the model with this name. A gateway's own name before a slash is left out.
    pub fn named(name: &str) -> Self {
        let name = name.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        let words: Vec<&str> = name.split(|char: char| !char.is_ascii_alphabetic()).collect();
        let is_in = |names: &[&str]| names.iter().any(|name| words.contains(name));
        let family = FAMILIES.iter().find(|(_, names)| is_in(names));
        match family.map_or(Self::Unknown, |(model, _)| *model) {
            Self::Claude if name.contains("anthropic.") => Self::ClaudeOnBedrock,
            model => model,
        }
    }

    /// The placement for this model, unless the host `chose` one.
    pub fn placement(self, chose: Placement) -> Placement {
        match (chose, self) {
            (Placement::ByFormat, Self::Claude | Self::ClaudeOnBedrock) => Placement::AfterResults,
            (Placement::ByFormat, Self::Mistral | Self::Other) => Placement::InsideResult,
            _ => chose,
        }
    }
}
