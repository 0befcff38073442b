//! Takes the rule set for providers' tokens from JavaScript, whose engine runs patterns far faster.

use std::cell::OnceCell;

use wasm_bindgen::prelude::*;

use super::convert::JsResult;
use crate::text::secrets::{Secrets, use_secret_rules};

#[wasm_bindgen]
extern "C" {
    /// `js/secret-rules.ts`. It is our own code, and never calls the module.
    #[wasm_bindgen(typescript_type = "{ find(text: string): Uint32Array }")]
    pub type SecretRules;

    #[wasm_bindgen(method, catch)]
    fn find(this: &SecretRules, text: &str) -> JsResult<Vec<u32>>;
}

thread_local! {
    static RULES: OnceCell<SecretRules> = const { OnceCell::new() };
}

/// Called once the module has started.
#[wasm_bindgen(js_name = useSecretRules)]
pub fn take_secret_rules(rules: SecretRules) {
    RULES.with(|kept| drop(kept.set(rules)));
    use_secret_rules(|text| {
        let found = RULES.with(|rules| rules.get()?.find(text).ok());
        // Text that could not be checked is masked whole.
        found.unwrap_or_else(|| vec![0, text.len() as u32])
    });
}

/// `text` as it may be kept or sent as an excerpt of what the person said.
#[wasm_bindgen(js_name = maskSecrets)]
pub fn mask_secrets(text: &str) -> String {
    let mut secrets = Secrets::default();
    secrets.learn(text);
    secrets.mask_excerpt(text)
}
