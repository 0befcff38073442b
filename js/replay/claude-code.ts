/**
 * Claude Code sessions. One reply spans several lines that share a `message.id`, with tool results
 * between them, so lines are regrouped into the two messages that went to the model.
 */

import { isObject, MalformedRecord, sizeOf, stringOf } from "./source.js";
import type { Json, Listener, Source, SourceKind } from "./source.js";

/** One message in the making. */
class Draft {
  blocks: unknown[] = [];
  chars = 0;
  holdsResults = false;
}

const isTurn = (record: Json) => record.type === "user" || record.type === "assistant";

function blocksOf(content: unknown): unknown[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  if (Array.isArray(content)) return content;
  throw new MalformedRecord("a message without content");
}

const isResult = (block: unknown) => isObject(block) && block.type === "tool_result";

class Session implements Source {
  #replyId: string | undefined;
  #reply = new Draft();
  #answer = new Draft();

  constructor(private readonly listener: Listener) {}

  read(record: Json): void {
    if (typeof record.type !== "string") throw new MalformedRecord("no type");
    if (record.isSidechain === true || typeof record.parent_tool_use_id === "string") return;
    if (record.subtype === "compact_boundary") {
      this.end();
      this.listener.compaction();
    } else if (isTurn(record)) {
      const message = isObject(record.message) ? record.message : {};
      const blocks = blocksOf(message.content);
      if (record.type === "assistant") this.#readReply(message, blocks, sizeOf(blocks));
      else this.#readAnswer(blocks, sizeOf(blocks), record.isMeta === true);
    } else if (isObject(record.message) && "role" in record.message) {
      throw new MalformedRecord('a message whose type is neither "user" nor "assistant"');
    }
  }

  #readReply(message: Json, blocks: unknown[], chars: number): void {
    // Claude Code writes notices such as API errors as replies that no model made.
    if (message.model === "<synthetic>") return;
    const id = stringOf(message.id);
    const goesOn = id === undefined ? this.#answer.blocks.length === 0 : id === this.#replyId;
    if (!goesOn || this.#reply.blocks.length === 0) {
      this.end();
      this.listener.request(stringOf(message.model));
      this.#replyId = id;
    }
    for (const block of blocks) this.#reply.blocks.push(block);
    this.#reply.chars += chars;
  }

  #readAnswer(blocks: unknown[], chars: number, isMeta: boolean): void {
    const answer = this.#answer;
    answer.chars += chars;
    // Text that Claude Code adds to tool results takes room, but must not pass for the person's.
    if (isMeta && answer.holdsResults) return;
    answer.holdsResults ||= blocks.some(isResult);
    for (const block of blocks) answer.blocks.push(block);
  }

  end(): void {
    const [reply, answer] = [this.#reply, this.#answer];
    [this.#reply, this.#answer] = [new Draft(), new Draft()];
    if (reply.blocks.length > 0) {
      const message = { role: "assistant", content: reply.blocks };
      this.listener.message({ message, kind: "reply", chars: reply.chars });
    }
    if (answer.blocks.length > 0) {
      const rest = answer.blocks.filter((block) => !isResult(block));
      const message = { role: "user", content: [...answer.blocks.filter(isResult), ...rest] };
      const kind = answer.holdsResults ? "other" : "prompt";
      this.listener.message({ message, kind, chars: answer.chars });
    }
  }
}

export const claudeCode: SourceKind = {
  name: "claude-code",
  recognises: (record) => isTurn(record) && "message" in record,
  open: (listener) => new Session(listener),
};
