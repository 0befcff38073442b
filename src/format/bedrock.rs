//! Amazon Bedrock Converse, whose content blocks have no `type`.

use super::place::BARE_TEXT_PART;
use super::{Format, MAX_PARTS, Message, Place, Placement, Reading, Role};
use crate::tasks::ToolOutput;
use crate::value::{Kind, Value};

pub static FORMAT: Format = Format {
    name: "bedrock",
    claims: |message| {
        matches!(&*message.role, "user" | "assistant")
            && !message.parts.is_empty()
            && message.parts.iter().all(|part| part.kind.is_empty())
    },
    read,
    place,
    user_message: r#"{"role":"user","content":[{"text":"$"}]}"#,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let blocks = message.parts.iter().map(|part| part.value);
    if message.role == "assistant" {
        for call in blocks.map(|block| block.get("toolUse")).filter(|call| call.exists()) {
            reading.call(call.get("toolUseId"), call.word("name"), call.get("input"));
        }
        return reading.reply(Role::Reply, message);
    }
    for block in blocks {
        let result = block.get("toolResult");
        if result.exists() {
            reading.result(result.get("toolUseId"), result, |result| {
                ToolOutput::new(result.get("content"), false)
            });
        } else if block.is(Kind::Record) && !block.get("cachePoint").exists() {
            reading.user_part(block.get("text"));
        }
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Place<'a> {
    let content = message.content_spot();
    let last = message.parts.iter().rposition(|part| !part.value.get("cachePoint").exists());
    let inside = last.map(|last| content.at(last).get("toolResult").get("content"));
    let inside =
        inside.filter(|it| is_open_to_text(it.value) && placement != Placement::AfterResults);
    Place::Parts(inside.unwrap_or(content), BARE_TEXT_PART)
}

/// Whether a result can take text. Search results, for one, may not be mixed with it.
fn is_open_to_text(content: Value<'_>) -> bool {
    let is_plain =
        |block: Value<'_>| block.any(&["text", "json", "image", "document", "video"]).exists();
    content.is(Kind::List) && content.items(MAX_PARTS).all(is_plain)
}
