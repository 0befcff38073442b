//! Amazon Bedrock Converse, whose content blocks have no `type`.

use super::edit::BARE_TEXT_PART;
use super::{Edit, Format, Message, Placement, Reading, Role};
use crate::keyword::Keyword;
use crate::tasks::{CallId, ToolOutput};
use crate::value::Kind;

pub static FORMAT: Format = Format {
    name: "bedrock",
    claims: |message| {
        matches!(message.role, Keyword::User | Keyword::Assistant)
            && !message.parts.is_empty()
            && message.parts.iter().all(|part| part.kind == Keyword::Empty)
    },
    read,
    place,
    user_message: r#"{"role":"user","content":[{"text":"$"}]}"#,
};

fn read<'a>(message: &Message<'a>, reading: &mut Reading<'a>) {
    let blocks = message.parts.iter().map(|part| part.value);
    if message.role == Keyword::Assistant {
        for call in blocks.map(|block| block.get("toolUse")).filter(|call| call.exists()) {
            reading.call(CallId::read(call, "toolUseId"), call, call.get("input"));
        }
        return reading.reply(Role::Reply, message);
    }
    for block in blocks {
        let result = block.get("toolResult");
        if result.exists() {
            reading.result(CallId::read(result, "toolUseId"), result, |result| {
                ToolOutput::new(result.get("content"), result.word("status") == "error")
            });
        } else if block.is(Kind::Record) && !block.get("cachePoint").exists() {
            reading.user_part(block.get("text"));
        }
    }
}

fn place<'a>(message: &Message<'a>, placement: Placement) -> Option<Edit<'a>> {
    let last = message.parts.iter().rfind(|part| !part.value.get("cachePoint").exists());
    let inside = last.map(|part| part.value.get("toolResult").get("content"));
    let inside = inside.filter(|list| list.is(Kind::List) && placement != Placement::AfterResults);
    Some(Edit::Push(inside.unwrap_or(message.content), BARE_TEXT_PART))
}
