//! A model's reply to each kind of question. The input is the reply, then optionally a NUL and the
//! summary, then a NUL and the memory.
#![no_main]

use serde_json::json;
use shouldertap::error::Result;
use shouldertap::input::Input;
use shouldertap::memory::{AcceptOptions, Answer, Companion, StepResult};
use shouldertap::tap::Tap;
use shouldertap::value::Value;

type Question<'a> = &'a dyn Fn(&mut Companion) -> Result<StepResult>;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut texts = input.splitn(3, '\0');
    let mut next = |default| texts.next().unwrap_or(default);
    let (reply, summary, memory) =
        (next(""), next("Dates are stored in UTC. 日付はUTCで保存する。"), next("- Use pnpm.\n"));
    let layers = json!({ "memory": memory });
    let Ok(layers) = Input::argument("layers", (&layers).into()).record() else { return };
    let messages = json!([{ "role": "user", "content": summary }]);
    let mut tap = Tap::new(Value::ABSENT).unwrap();
    let mut companion = tap.companion(None);

    let questions: [Question<'_>; 4] = [
        &|it| Ok(it.on_summary_refreshed(summary, &layers)),
        &|it| Ok(it.check_consistency(summary, &layers)),
        &|it| it.propose_memory(&layers),
        &|it| it.refresh_summary((&messages).into(), &layers),
    ];
    for question in questions {
        let Ok(StepResult { ask: Some(ask), .. }) = question(&mut companion) else { continue };
        if let Ok(StepResult { shown: Some(shown), .. }) =
            companion.answer(ask.ticket, Answer::returned((&json!(reply)).into()))
        {
            drop(companion.accept(&shown.id, &AcceptOptions::default(), Some(memory)));
        }
    }
});
