//! The wasm side: the exported hooks on real JS values, and JS strings against native ones.
#![cfg(target_arch = "wasm32")]

use js_sys::{Array, Function, Reflect};
use serde_json::json;
use shouldertap::value::{Kind, Value};
use shouldertap::wasm::host::view;
use shouldertap::wasm::{Core, on_pre_llm_request, on_tool_call};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

const NONE: &JsValue = &JsValue::UNDEFINED;

fn js(expression: &str) -> JsValue {
    Function::new_no_args(&format!("return {expression}")).call0(NONE).unwrap()
}

fn texts() -> Vec<String> {
    let block = "<system-reminder>a</system-reminder>";
    let lengths = (0..200).map(|length| "aé日😀b".chars().cycle().take(length).collect());
    let tagged = [
        block.to_owned(),
        format!("text\n\n{block}"),
        format!("text\n{block}\n\n{block}"),
        format!("{block} text"),
        "no opening</system-reminder>".into(),
    ];
    lengths.chain(tagged).collect()
}

#[wasm_bindgen_test]
fn a_js_string_reads_as_a_native_one_does() {
    for text in texts() {
        let json = json!(text);
        let native = Value::from(&json);
        view(&JsValue::from_str(&text), |value| {
            assert_eq!(value.own_length(), native.own_length(), "{text}");
            assert_eq!(value.head(7), native.head(7), "{text}");
            assert_eq!(value.fingerprint(1_000), native.fingerprint(1_000), "{text}");
        });
    }
}

#[wasm_bindgen_test]
fn a_cut_never_splits_a_character() {
    view(&"a😀".into(), |value| assert_eq!(value.head(2).unwrap(), "a"));
}

#[wasm_bindgen_test]
fn a_getter_that_throws_reads_as_absent() {
    view(&js("{ get bad() { throw 1 }, good: [1n] }"), |value| {
        assert_eq!(value.get("bad").kind(), Kind::Absent);
        assert_eq!(value.get("good").at(0).kind(), Kind::Other);
    });
}

#[wasm_bindgen_test]
fn words_are_still_read_once_their_table_is_full() {
    for number in (0..3_000).chain(0..3_000) {
        let word = format!("tool_{number}");
        let record = js_sys::JSON::parse(&json!({ "name": word }).to_string()).unwrap();
        view(&record, |value| assert_eq!(value.word("name"), word));
    }
}

#[wasm_bindgen_test]
fn the_hooks_change_a_copy_of_one_message() {
    let core = Core::new(&js("{ reminders: { after: 1 } }")).unwrap();
    let messages =
        js("[{ role: 'system', content: 'S' }, Object.freeze({ role: 'user', content: 'Hi' })]");
    let call =
        js("{ name: 'TodoWrite', input: { todos: [{ content: 'Ship', status: 'pending' }] } }");
    on_tool_call(&core, &call, NONE).unwrap();

    let sent = Array::from(&on_pre_llm_request(&core, &messages, NONE).unwrap());
    assert_eq!(sent.get(0), Array::from(&messages).get(0));
    let content = Reflect::get(&sent.get(1), &"content".into()).unwrap().as_string().unwrap();
    assert!(content.starts_with("Hi\n\n<system-reminder>") && content.contains("Ship"));
    assert_eq!(on_pre_llm_request(&core, &messages, &js("{ agent: 'sub' }")).unwrap(), messages);
}

#[wasm_bindgen_test]
fn an_error_is_a_real_one_with_a_code() {
    let error = on_pre_llm_request(&Core::new(NONE).unwrap(), &"text".into(), NONE).unwrap_err();
    assert!(wasm_bindgen::JsCast::is_instance_of::<js_sys::Error>(&error));
    assert_eq!(Reflect::get(&error, &"code".into()).unwrap(), "INVALID_INPUT");
}
