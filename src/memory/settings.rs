//! The options of the memory side.

use super::language::text;
use super::layers::MAX_LAYER_LENGTH;
use super::usage::{Price, Purpose};
use crate::error::Result;
use crate::fields::Field;
use crate::value::Kind;

const PER_PURPOSE: [&str; 5] = ["hint", "summary", "consistency", "memory", "default"];
/// The instructions take up to half of this.
const LEAST_PROMPT_BUDGET: u32 = 4_000;
/// JavaScript fires a longer timer at once.
const LONGEST_TIMEOUT: u32 = i32::MAX as u32;

pub struct Settings {
    pub hints: bool,
    /// Turns to wait after speaking. The default of 8 is about one piece of work.
    pub cooldown: u32,
    /// The name of the language to write in, unless it follows the text.
    language: Option<String>,
    /// Milliseconds. The default of 30,000 leaves a reasoning model time to think.
    pub timeout: u32,
    /// Characters. The default of 32,000 holds most real memory files and summaries whole.
    pub prompt_budget: usize,
    pub prices: [Option<Price>; 4],
}

impl Settings {
    pub fn read(options: &Field) -> Result<Self> {
        check_models(&options.get("llm"))?;
        for layer in [options.get("foundation"), options.get("memory")] {
            match layer.value.kind() {
                Kind::Text if layer.value.len() > MAX_LAYER_LENGTH => {
                    return Err(layer.too_large(MAX_LAYER_LENGTH, "characters"));
                }
                Kind::Absent | Kind::Text | Kind::Function => {}
                _ => return Err(layer.must_be("a string or a function that returns one")),
            }
        }
        let hints = options.get("hints");
        match hints.value.kind() {
            Kind::False | Kind::True => {}
            Kind::Absent | Kind::Record => hints.only(&["cooldown", "language"])?,
            _ => return Err(hints.must_be("false or an object")),
        }
        let budget = options.get("promptBudget").count(LEAST_PROMPT_BUDGET)?;
        Ok(Self {
            hints: !hints.value.is(Kind::False),
            cooldown: hints.get("cooldown").count(0)?.unwrap_or(8),
            language: read_language(&hints.get("language"))?,
            timeout: options.get("timeout").count(1)?.unwrap_or(30_000).min(LONGEST_TIMEOUT),
            prompt_budget: budget.unwrap_or(32_000) as usize,
            prices: read_prices(&options.get("prices"))?,
        })
    }

    /// The language to ask for about `text`. Small models drift into English unless it is named.
    pub fn language_for(&self, text: &str) -> Option<&str> {
        self.language.as_deref().or_else(|| text::is_japanese(text).then_some("Japanese"))
    }
}

fn check_models(llm: &Field) -> Result<()> {
    let is_function = |model: &Field| matches!(model.value.kind(), Kind::Absent | Kind::Function);
    if is_function(llm) {
        return Ok(());
    }
    if !llm.value.is(Kind::Record) || llm.entries()?.is_empty() {
        return Err(llm.must_be("a function, or an object with one for each purpose"));
    }
    llm.only(&PER_PURPOSE)?;
    let wrong = PER_PURPOSE.into_iter().map(|name| llm.get(name)).find(|model| !is_function(model));
    wrong.map_or(Ok(()), |model| Err(model.must_be("a function")))
}

fn read_language(field: &Field) -> Result<Option<String>> {
    if !field.value.exists() {
        return Ok(None);
    }
    let given = text::one_line(&field.words(64)?);
    Ok(match given.to_ascii_lowercase().split(['-', '_']).next() {
        Some("auto") => None,
        Some("en") => Some("English".into()),
        Some("ja" | "japanese" | "日本語") => Some("Japanese".into()),
        Some(tag) if tag.len() == 2 => Some(format!("the language with the tag {given}")),
        _ => Some(given),
    })
}

fn read_prices(field: &Field) -> Result<[Option<Price>; 4]> {
    if field.value.any(&["input", "output"]).exists() {
        return Ok([read_price(field)?; 4]);
    }
    field.only(&PER_PURPOSE)?;
    let mut prices = [read_price(&field.get("default"))?; 4];
    for (price, purpose) in prices.iter_mut().zip(Purpose::ALL) {
        *price = read_price(&field.get(purpose.name()))?.or(*price);
    }
    Ok(prices)
}

fn read_price(field: &Field) -> Result<Option<Price>> {
    if !field.value.exists() {
        return Ok(None);
    }
    field.only(&["input", "output"])?;
    let amount = |name| {
        let amount = field.get(name);
        amount.number(0)?.ok_or_else(|| amount.must_be("the price of a million tokens"))
    };
    Ok(Some(Price { input: amount("input")?, output: amount("output")? }))
}
