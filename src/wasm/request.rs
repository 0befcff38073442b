//! Applies the core's changes to a copy of the host's array.

use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::words::number_of;
use crate::format::{Edit, Template};
use crate::reminder::{Addition, Output, Place};
use crate::value::{Kind, Value};

#[wasm_bindgen(module = "/src/wasm/request.js")]
extern "C" {
    #[wasm_bindgen(js_name = copyMessages)]
    fn copy_messages(slot: i32) -> JsValue;
    #[wasm_bindgen(js_name = appendText)]
    fn append_text(request: &JsValue, slot: i32, text: &JsValue) -> bool;
    #[wasm_bindgen(js_name = pushPart)]
    fn push_part(request: &JsValue, slot: i32, template: i32, text: &JsValue) -> bool;
    #[wasm_bindgen(js_name = setFields)]
    fn set_fields(request: &JsValue, slot: i32, template: i32, text: &JsValue, before: i32)
    -> bool;
    #[wasm_bindgen(js_name = addPiece)]
    fn add_piece(pieces: &Array, request: &JsValue, from: i32, to: i32);
    #[wasm_bindgen(js_name = addMessage)]
    fn add_message(pieces: &Array, template: i32, text: &JsValue, like: i32);
    #[wasm_bindgen(js_name = joinPieces)]
    fn join_pieces(pieces: &Array) -> JsValue;
}

/// The JS strings of the blocks in the last request. Nearly all are in the next one too.
#[derive(Default)]
pub struct Blocks(Vec<(Rc<str>, JsValue)>);

impl Blocks {
    /// The array to send, or `None` if the host's array cannot be copied.
    pub fn apply(
        &mut self,
        output: &Output<'_>,
        messages: Value<'_>,
        original: &JsValue,
    ) -> Option<JsValue> {
        self.keep(&output.additions);
        if output.additions.is_empty() && output.removals.is_empty() {
            return Some(original.clone());
        }
        let request = Some(copy_messages(slot(messages))).filter(|copy| !copy.is_undefined())?;
        let mut is_edited = false;
        let mut moves: Vec<Move<'_>> =
            output.removals.iter().map(|at| Move { position: *at as i32, insert: None }).collect();
        for (addition, (_, text)) in output.additions.iter().zip(&self.0) {
            match addition.place {
                Place::Within(edit) => is_edited |= edit_copy(&request, edit, text),
                Place::After { template, like } => {
                    let position = addition.position as i32;
                    let insert = Some((template, text, like));
                    let index = moves.partition_point(|other| other.position < position);
                    moves.insert(index, Move { position, insert });
                }
            }
        }
        if moves.is_empty() {
            return Some(if is_edited { request } else { original.clone() });
        }
        Some(rearrange(&request, &moves))
    }

    fn keep(&mut self, additions: &[Addition<'_>]) {
        let same = self
            .0
            .iter()
            .zip(additions)
            .take_while(|((old, _), new)| Rc::ptr_eq(old, &new.text))
            .count();
        self.0.truncate(same);
        self.0.extend(
            additions.iter().skip(same).map(|new| (new.text.clone(), JsValue::from_str(&new.text))),
        );
    }
}

/// A message to put after `position`, or with none, the removal of the message there.
struct Move<'a> {
    position: i32,
    insert: Option<(Template, &'a JsValue, Value<'a>)>,
}

/// `moves` are in ascending order.
fn rearrange(request: &JsValue, moves: &[Move<'_>]) -> JsValue {
    let (pieces, mut from) = (Array::new(), 0);
    for Move { position, insert } in moves {
        add_piece(&pieces, request, from, position + i32::from(insert.is_some()));
        if let Some((template, text, like)) = insert {
            add_message(&pieces, number_of(template), text, slot(*like));
        }
        from = position + 1;
    }
    add_piece(&pieces, request, from, i32::MAX);
    join_pieces(&pieces)
}

fn edit_copy(request: &JsValue, edit: Edit<'_>, text: &JsValue) -> bool {
    match edit {
        Edit::Append(target) if target.is(Kind::Text) => append_text(request, slot(target), text),
        Edit::Push(list, part) => push_part(request, slot(list), number_of(part), text),
        Edit::Set { record, fields, json_before } if record.is(Kind::Record) => {
            set_fields(request, slot(record), number_of(fields), text, slot(json_before))
        }
        _ => false,
    }
}

/// The value's slot, or -1 if it is absent.
fn slot(value: Value<'_>) -> i32 {
    if value.exists() { value.0.index() } else { -1 }
}
