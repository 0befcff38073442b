//! The options of `createTap` that concern hints and the model.

use serde::Deserialize;

use super::conversation::Prices;
use super::layers::MAX_LAYER_LENGTH;
use crate::error::Result;
use crate::input::Words;
use crate::input::{Count, Input, Switch};
use crate::text;
use crate::value::{Kind, Value};

const MODELS: [&str; 5] = ["hint", "summary", "consistency", "memory", "default"];
/// Our instructions alone take up to half of this many characters.
const LEAST_PROMPT_BUDGET: u32 = 4_000;
/// JavaScript fires a longer timer at once.
const LONGEST_TIMEOUT: u32 = i32::MAX as u32;

pub struct Settings {
    pub hints: bool,
    pub has_model: bool,
    /// Whether a shared project keeps the person's short messages, for the model that makes hints.
    pub keeps_quotes: bool,
    /// Turns to wait after speaking. The default of 8 is about one piece of work.
    pub cooldown: u32,
    /// The name of the language to write in, unless it follows the text.
    language: Option<String>,
    /// Milliseconds. The default of 30,000 leaves a reasoning model time to think.
    pub timeout: u32,
    /// Characters. The default of 32,000 holds most real memory files and summaries whole.
    pub prompt_budget: usize,
    pub prices: Prices,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct HintOptions {
    cooldown: Option<Count<0>>,
    language: Option<Words<64>>,
    quotes: Option<bool>,
}

impl Settings {
    pub fn read(options: Value) -> Result<Self> {
        let option = |name| Input::option(name, options.get(name));
        check_models(option("llm"))?;
        check_layer(option("foundation"))?;
        check_layer(option("memory"))?;
        let hints: Option<Switch<HintOptions>> = option("hints").parse()?;
        let Switch { is_on, settings: hints } = hints.unwrap_or_default();
        let timeout: Option<Count<1>> = option("timeout").parse()?;
        let budget: Option<Count<LEAST_PROMPT_BUDGET>> = option("promptBudget").parse()?;
        let llm = options.get("llm");
        let has_hint_model = llm.is(Kind::Function) || llm.any(&["hint", "default"]).exists();
        Ok(Self {
            hints: is_on,
            has_model: llm.exists(),
            keeps_quotes: is_on && has_hint_model && hints.quotes != Some(false),
            cooldown: hints.cooldown.map_or(8, |Count(turns)| turns),
            language: hints.language.and_then(|Words(given)| language_name(&given)),
            timeout: timeout.map_or(30_000, |Count(timeout)| timeout.min(LONGEST_TIMEOUT)),
            prompt_budget: budget.map_or(32_000, |Count(budget)| budget as usize),
            prices: Prices::read(option("prices"))?,
        })
    }

    /// The language to ask for about `text`. Small models drift into English unless it is named.
    pub fn language_for(&self, text: &str) -> Option<&str> {
        self.language.as_deref().or_else(|| text::is_japanese(text).then_some("Japanese"))
    }
}

fn check_models(llm: Input) -> Result<()> {
    let is_model = |model: Value| matches!(model.kind(), Kind::Absent | Kind::Function);
    if is_model(llm.value) {
        return Ok(());
    }
    if llm.value.entries(1).is_empty() {
        return Err(llm.must_be("a function, or an object with one for each purpose"));
    }
    llm.only(&MODELS)?;
    match MODELS.into_iter().find(|name| !is_model(llm.value.get(name))) {
        Some(name) => Err(Input::option(&format!("llm.{name}"), llm.value).must_be("a function")),
        None => Ok(()),
    }
}

fn check_layer(layer: Input) -> Result<()> {
    match layer.value.kind() {
        Kind::Text if layer.value.len() > MAX_LAYER_LENGTH => {
            layer.text(MAX_LAYER_LENGTH).map(drop)
        }
        Kind::Absent | Kind::Text | Kind::Function => Ok(()),
        _ => Err(layer.must_be("a string or a function that returns one")),
    }
}

fn language_name(given: &str) -> Option<String> {
    let given = text::one_line(given);
    match given.to_ascii_lowercase().split(['-', '_']).next() {
        Some("auto") => None,
        Some("en") => Some("English".into()),
        Some("ja" | "japanese" | "日本語") => Some("Japanese".into()),
        Some(tag) if tag.len() == 2 => Some(format!("the language with the tag {given}")),
        _ => Some(given),
    }
}
