//! Makes the core's edits on JSON, as `src/wasm/edits.js` makes them on JavaScript values.

use serde_json::Value as Json;
use shouldertap::format::Key;
use shouldertap::reminder::{Action, Edit};
use shouldertap::tag::{CLOSE, OPEN};

/// The request that `edits` make of `messages`.
pub fn apply_edits(messages: &[Json], edits: &[Edit]) -> Vec<Json> {
    assert!(edits.is_sorted_by_key(|edit| edit.position));
    let mut slots: Vec<Vec<Json>> = messages.iter().map(|message| vec![message.clone()]).collect();
    for Edit { position, path, action, block } in edits {
        let slot = &mut slots[*position];
        match *action {
            Action::Remove => slot.clear(),
            Action::Insert { template, .. } => slot.push(filled(template, block)),
            Action::Push { template } => {
                at(&mut slot[0], path).as_array_mut().unwrap().push(filled(template, block));
            }
            Action::Append => {
                let value = at(&mut slot[0], path);
                *value = format!("{}\n\n{block}", value.as_str().unwrap()).into();
            }
            Action::AppendToJson { new_type } => {
                if let Some(new_type) = new_type {
                    at(&mut slot[0], &path[..path.len() - 1])["type"] = new_type.into();
                }
                let value = at(&mut slot[0], path);
                let before = if value.is_null() { String::new() } else { format!("{value}\n\n") };
                *value = (before + block).into();
            }
        }
    }
    slots.into_iter().flatten().collect()
}

/// The reminder blocks in a request, as text.
pub fn blocks_in(messages: &[Json]) -> Vec<String> {
    let text = serde_json::to_string(messages).unwrap();
    let insides = text.split(OPEN).skip(1).filter_map(|rest| Some(rest.split_once(CLOSE)?.0));
    insides.map(|it| serde_json::from_str(&format!("\"{OPEN}{it}{CLOSE}\"")).unwrap()).collect()
}

fn at<'a>(message: &'a mut Json, path: &[Key]) -> &'a mut Json {
    path.iter().fold(message, |value, key| match *key {
        Key::Field(name) => &mut value[name],
        Key::Index(index) => &mut value[index],
    })
}

fn filled(template: &str, block: &str) -> Json {
    serde_json::from_str(&template.replace("\"$\"", &Json::from(block).to_string())).unwrap()
}
