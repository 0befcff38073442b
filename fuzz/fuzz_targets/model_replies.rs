//! A model's reply to each kind of question. The input is the reply, then optionally a NUL and the
//! summary, then a NUL and the memory.
#![no_main]

use serde_json::{Value as Json, json};
use shouldertap::error::Result;
use shouldertap::fields::Field;
use shouldertap::memory::{Answer, Companion, Outcome};

type Question<'a> = &'a dyn Fn(&mut Companion) -> Result<Outcome>;

fn field(json: &Json) -> Field<'_> {
    Field::argument("argument", json.into())
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut texts = input.splitn(3, '\0');
    let mut next = |default| json!(texts.next().unwrap_or(default));
    let (reply, summary, memory) =
        (next(""), next("Dates are stored in UTC. 日付はUTCで保存する。"), next("- Use pnpm.\n"));
    let (layers, none) = (json!({ "memory": memory }), Json::Null);
    let messages = json!([{ "role": "user", "content": summary }]);
    let mut companion = Companion::new(&Field::options((&none).into()), None).unwrap();

    let questions: [Question<'_>; 4] = [
        &|it| it.on_summary_refreshed(&field(&summary), &field(&layers)),
        &|it| it.check_consistency(&field(&summary), &field(&layers)),
        &|it| it.propose_memory(&field(&layers)),
        &|it| it.refresh_summary(&field(&messages), &field(&layers)),
    ];
    for question in questions {
        let Ok(Outcome { ask: Some(ask), .. }) = question(&mut companion) else { continue };
        if let Ok(Outcome { shown: Some(record), .. }) =
            companion.answer(ask.ticket, Answer::Reply((&reply).into()))
        {
            drop(companion.accept(&field(&json!(record.id)), &field(&none), &field(&memory)));
        }
    }
});
