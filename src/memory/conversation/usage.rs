//! The number, the tokens and the cost of the model calls, for each purpose.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::Input;

/// Why the model is called. The host may have a model and a price for each.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Hint,
    Summary,
    Consistency,
    Memory,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub calls: u32,
    pub failures: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub prompt_chars: u32,
}

impl Tally {
    fn plus(self, more: Self) -> Self {
        Self {
            calls: self.calls.saturating_add(more.calls),
            failures: self.failures.saturating_add(more.failures),
            input_tokens: self.input_tokens.saturating_add(more.input_tokens),
            output_tokens: self.output_tokens.saturating_add(more.output_tokens),
            prompt_chars: self.prompt_chars.saturating_add(more.prompt_chars),
        }
    }

    fn cost(self, Price { input, output }: Price) -> f64 {
        (f64::from(self.input_tokens) * input.0 + f64::from(self.output_tokens) * output.0) / 1e6
    }
}

#[derive(Default)]
pub struct Usage {
    pub hint: Tally,
    pub summary: Tally,
    pub consistency: Tally,
    pub memory: Tally,
}

#[derive(Serialize)]
struct Report {
    hint: Row,
    summary: Row,
    consistency: Row,
    memory: Row,
    total: Row,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    tally: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
}

impl Usage {
    pub fn add(&mut self, purpose: Purpose, more: Tally) {
        let tally = match purpose {
            Purpose::Hint => &mut self.hint,
            Purpose::Summary => &mut self.summary,
            Purpose::Consistency => &mut self.consistency,
            Purpose::Memory => &mut self.memory,
        };
        *tally = tally.plus(more);
    }

    pub fn report(&self, prices: &Prices) -> impl Serialize + use<> {
        let row = |tally: Tally, price: Option<Price>| Row {
            tally,
            cost: price.or(prices.default).map(|price| tally.cost(price)),
        };
        let rows = [
            row(self.hint, prices.hint),
            row(self.summary, prices.summary),
            row(self.consistency, prices.consistency),
            row(self.memory, prices.memory),
        ];
        let total = Row {
            tally: rows.iter().map(|row| row.tally).fold(Tally::default(), Tally::plus),
            cost: rows.iter().filter_map(|row| row.cost).reduce(|sum, cost| sum + cost),
        };
        let [hint, summary, consistency, memory] = rows;
        Report { hint, summary, consistency, memory, total }
    }
}

/// The `prices` option.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    hint: Option<Price>,
    summary: Option<Price>,
    consistency: Option<Price>,
    memory: Option<Price>,
    default: Option<Price>,
}

impl Prices {
    pub fn read(prices: Input) -> Result<Self> {
        if prices.value.any(&["input", "output"]).exists() {
            return Ok(Self { default: Some(prices.record()?), ..Self::default() });
        }
        prices.record()
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Price {
    input: PerMillionTokens,
    output: PerMillionTokens,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct PerMillionTokens(f64);

impl TryFrom<f64> for PerMillionTokens {
    type Error = &'static str;

    fn try_from(amount: f64) -> std::result::Result<Self, Self::Error> {
        (0.0..f64::MAX).contains(&amount).then_some(Self(amount)).ok_or("a number of at least 0")
    }
}
