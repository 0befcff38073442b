//! What the model calls came to, for each purpose.

use serde::{Deserialize, Serialize};

use super::Companion;
use crate::value::Value;

/// The names under which providers and frameworks report tokens.
const INPUT_TOKENS: &[&str] =
    &["inputTokens", "input_tokens", "prompt_tokens", "promptTokens", "promptTokenCount", "input"];
const OUTPUT_TOKENS: &[&str] = &[
    "outputTokens",
    "output_tokens",
    "completion_tokens",
    "completionTokens",
    "candidatesTokenCount",
    "output",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Hint,
    Summary,
    Consistency,
    Memory,
}

impl Purpose {
    pub const ALL: [Self; 4] = [Self::Hint, Self::Summary, Self::Consistency, Self::Memory];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Summary => "summary",
            Self::Consistency => "consistency",
            Self::Memory => "memory",
        }
    }
}

/// For a million tokens.
#[derive(Clone, Copy)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub calls: u32,
    pub failures: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub prompt_chars: u32,
}

impl Tally {
    /// The tokens in a provider's usage object.
    pub fn of_tokens(usage: Value) -> Self {
        let tokens = |names| {
            let count = usage.any(names);
            count.number().or_else(|| count.get("total").number()).unwrap_or_default() as u32
        };
        Self {
            input_tokens: tokens(INPUT_TOKENS),
            output_tokens: tokens(OUTPUT_TOKENS),
            ..Self::default()
        }
    }

    fn add(&mut self, more: Self) {
        self.calls = self.calls.saturating_add(more.calls);
        self.failures = self.failures.saturating_add(more.failures);
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.prompt_chars = self.prompt_chars.saturating_add(more.prompt_chars);
    }

    fn cost(self, price: Price) -> f64 {
        (f64::from(self.input_tokens) * price.input + f64::from(self.output_tokens) * price.output)
            / 1e6
    }
}

/// In the order of [`Purpose::ALL`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Usage([Tally; 4]);

impl Usage {
    pub fn add(&mut self, purpose: Purpose, more: Tally) {
        if let Some(tally) = self.0.get_mut(purpose as usize) {
            tally.add(more);
        }
    }
}

/// One purpose's calls, or the total.
#[derive(Serialize)]
pub struct Row {
    name: &'static str,
    tally: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
}

impl Companion {
    /// A row for each purpose, then the total.
    pub fn usage(&self) -> impl Serialize + use<> {
        let mut rows = Vec::new();
        let mut total = Row { name: "total", tally: Tally::default(), cost: None };
        let tallies = self.state.usage.0.into_iter().zip(self.settings.prices);
        for (purpose, (tally, price)) in Purpose::ALL.into_iter().zip(tallies) {
            let cost = price.map(|price| tally.cost(price));
            total.tally.add(tally);
            total.cost = cost.map(|cost| cost + total.cost.unwrap_or_default()).or(total.cost);
            rows.push(Row { name: purpose.name(), tally, cost });
        }
        rows.push(total);
        rows
    }
}
