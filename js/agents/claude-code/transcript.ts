/**
 * Claude Code sessions. One reply spans several lines that share a `message.id`, with tool results
 * between them, so lines are regrouped into the two messages that went to the model.
 */

import { MalformedRecord } from "../../history/faults.js";
import { isObject, objectOf, objectsOf, saidOf, sizeOf } from "../../history/reader.js";
import { stringOf, textsOf } from "../../history/reader.js";
import type {
  BeforeRequest,
  TranscriptFormat,
  Json,
  Listener,
  Reader,
  Said,
  Words,
} from "../../history/reader.js";
import { between, withoutCommand, withoutInjected } from "../../history/injected.js";
import { Recent } from "../../history/recent.js";

/** One message in the making. */
class Draft {
  blocks: unknown[] = [];
  chars = 0;
  holdsResults = false;
}

const isTurn = (record: Json) => record.type === "user" || record.type === "assistant";

const isSubAgents = (record: Json) =>
  record.isSidechain === true || typeof record.parent_tool_use_id === "string";

function blocksOf(content: unknown): unknown[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  if (Array.isArray(content)) return content;
  throw new MalformedRecord("a message without content");
}

const isResult = (block: unknown) => isObject(block) && block.type === "tool_result";

/** A user or assistant line. */
interface Turn {
  uuid: unknown;
  isReply: boolean;
  isMeta: boolean;
  message: Json;
  blocks: unknown[];
  chars: number;
}

function turnOf({ uuid, type, isMeta, message: value }: Json): Turn {
  const message = objectOf(value);
  const blocks = blocksOf(message.content);
  const chars = sizeOf(blocks);
  return { uuid, isReply: type === "assistant", isMeta: isMeta === true, message, blocks, chars };
}

/** How many lines are remembered as places that a rewind may go back to. */
const MAX_LINES = 50_000;

class History implements Reader {
  sawSubAgent = false;
  #replyId: string | undefined;
  #reply = new Draft();
  #answer = new Draft();
  #recent = new Recent<Turn>();
  /** The latest turns before a compaction, which it may keep after its summary. */
  #kept: Turn[] = [];
  #requests = 0;
  /** For each line since the last compaction, the requests up to it. */
  #requestsAt = new Map<unknown, number>();

  constructor(private readonly listener: Listener) {}

  read(record: Json): void {
    if (typeof record.type !== "string") throw new MalformedRecord("no type");
    if (isSubAgents(record)) this.sawSubAgent = true;
    else {
      this.#noticeRewind(record);
      this.#readOwn(record, record.type);
      if (this.#requestsAt.size === MAX_LINES) this.#requestsAt.clear();
      if (record.uuid) this.#requestsAt.set(record.uuid, this.#requests);
    }
  }

  /** A rewind leaves no mark, but the next prompt names an earlier line as its parent. */
  #noticeRewind({ type, message, parentUuid, isMeta, isCompactSummary }: Json): void {
    if (type !== "user" || isMeta || isCompactSummary || this.#requestsAt.size === 0) return;
    if (objectsOf(objectOf(message).content).some(isResult)) return;
    const kept = parentUuid === null ? 0 : this.#requestsAt.get(parentUuid);
    if (kept === undefined || kept === this.#requests) return;
    this.end();
    this.listener.rewind?.(this.#requests - kept);
  }

  #readOwn(record: Json, type: string): void {
    if (record.subtype === "compact_boundary") {
      this.#requestsAt.clear();
      this.end();
      this.listener.compaction();
      const { headUuid } = objectOf(objectOf(record.compactMetadata).preservedSegment);
      this.#kept = this.#recent.from(headUuid);
      this.#recent = new Recent();
    } else if (isTurn(record)) {
      const turn = turnOf(record);
      if (objectOf(record.toolUseResult).status === "async_launched") this.#markBackground(turn);
      this.#readTurn(turn, true);
      if (record.isCompactSummary !== true) return;
      for (const turn of this.#kept.splice(0)) this.#readTurn(turn, false);
    } else if (/^\s*(user|assistant)\s*$/i.test(type)) {
      throw new MalformedRecord('a message whose type is neither "user" nor "assistant"');
    }
  }

  /** Claude Code may start a sub-agent in the background unasked, and says so only in the result. */
  #markBackground({ blocks }: Turn): void {
    const id = objectsOf(blocks).find(isResult)?.tool_use_id;
    const call = objectsOf(this.#reply.blocks).find((block) => block.id === id);
    if (call) call.input = { ...objectOf(call.input), run_in_background: true };
  }

  #readTurn(turn: Turn, isNew: boolean): void {
    this.#recent.add(turn.uuid, turn);
    if (turn.isReply) this.#readReply(turn, isNew);
    else this.#readAnswer(turn);
  }

  #readReply({ message, blocks, chars }: Turn, isNew: boolean): void {
    // Claude Code writes notices such as API errors as replies that no model made.
    if (message.model === "<synthetic>") return;
    const id = stringOf(message.id);
    const goesOn = id === undefined ? this.#answer.blocks.length === 0 : id === this.#replyId;
    if (!goesOn || this.#reply.blocks.length === 0) {
      this.end();
      if (isNew) {
        this.#requests++;
        this.listener.request(stringOf(message.model));
      }
      this.#replyId = id;
    }
    for (const block of blocks) this.#reply.blocks.push(block);
    this.#reply.chars += chars;
  }

  #readAnswer({ blocks, chars, isMeta }: Turn): void {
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

/** Notices that Claude Code files as the person's messages, with no mark but their wording. */
const NOTICE =
  /^(<(task-notification|bash-|local-command)|\{"task_id"|\[Request interrupted by user|Caveat: The messages below|Implement the following plan:\n|Stop hook feedback:|The user wants to clarify these questions|Tool loaded\.$|Continue from where you left off\.$|Operation stopped by hook:|Base directory for this skill:|Unknown (slash command|skill):|\[Image[: ][^\]]*\]$)/;
const SUMMARY = /^This session is being continued from a previous conversation/;
const REFUSAL =
  /^(?:The user doesn't want to|Permission for this tool use was denied).{0,300}?the user said:\n/;

function typedIn(text: string): string {
  if (/^\s*<command-(name|message)>/.test(text)) return between(text, "command-args");
  return NOTICE.test(text.trim()) ? "" : withoutInjected(text);
}

/** What the person gave as the reason for refusing a tool call. */
function reasonIn(block: Json): string[] {
  if (block.type !== "tool_result" || block.is_error !== true) return [];
  const [text = ""] = textsOf(block.content);
  return REFUSAL.test(text) ? [typedIn(text.replace(REFUSAL, ""))] : [];
}

function answersIn({ questions, answers, annotations }: Json): string[] {
  if (!Array.isArray(questions)) return [];
  const notes = objectsOf(Object.values(objectOf(annotations))).map(({ notes }) => notes);
  return [...Object.values(objectOf(answers)), ...notes].flatMap((it) => stringOf(it) ?? []);
}

/** Newer versions say where a message came from: a hook, a finished task or another agent. */
const isPersons = ({ isMeta, origin, rowSource }: Json) =>
  isMeta !== true && rowSource !== "harness" && (objectOf(origin).kind ?? "human") === "human";

class PersonsWords implements Reader {
  /** Typed while the agent worked. Some come again as messages, and others never do. */
  #queued = new Map<string, Said>();

  constructor(private readonly words: Words) {}

  skips = (head: string) =>
    /"type":"(progress|file-history-snapshot)"|"role":"assistant"/.test(head);

  read(record: Json): void {
    if (isSubAgents(record)) return;
    // A resumed copy may begin with lines of the session that it came from.
    this.words.conversation =
      stringOf(record.sessionId ?? record.session_id) ?? this.words.conversation;
    const attachment = objectOf(record.attachment);
    if (record.type === "user") this.#readMessage(record);
    else if (record.type === "queue-operation") this.#readQueue(record);
    else if (record.subtype === "local_command") {
      this.#say(record, [between(stringOf(record.content) ?? "", "command-args")]);
    } else if (attachment.type === "queued_command" && isPersons(attachment)) {
      if ((attachment.commandMode ?? "prompt") !== "prompt") return;
      this.#say(record, textsOf(attachment.prompt).map(typedIn));
    }
  }

  #readMessage(record: Json): void {
    const { content } = objectOf(record.message);
    const texts = textsOf(content);
    if (record.isCompactSummary === true || SUMMARY.test(texts[0] ?? "")) {
      this.#say(record, texts, "summary");
    } else if (!isPersons(record) || "planContent" in record) {
      for (const text of texts) this.#unqueue(typedIn(text));
    } else {
      const reasons = objectsOf(content).flatMap(reasonIn);
      const answers = answersIn(objectOf(record.toolUseResult));
      this.#say(record, [...reasons, ...answers, ...texts.map(typedIn)]);
    }
  }

  #readQueue(record: Json): void {
    // A queued slash command is still as it was typed.
    const text = withoutCommand(typedIn(textsOf(record.content).join("\n")));
    if (record.operation === "enqueue") this.#queued.set(text, this.#say(record, [text]));
    // The person took it back to edit it.
    else if (record.operation === "popAll") this.#unqueue(text);
  }

  #unqueue(text: string): void {
    const queued = this.#queued.get(text);
    if (queued) queued.text = "";
    this.#queued.delete(text);
  }

  #say(record: Json, texts: string[], kind?: Said["kind"]): Said {
    const said = saidOf(texts, { time: record.timestamp, id: record.uuid }, kind);
    for (const text of texts) this.#unqueue(text);
    if (said.text !== "") this.words.said.push(said);
    return said;
  }
}

/** A session that was opened and left holds nothing else. */
const BOOKKEEPING = new Set<unknown>([
  "queue-operation",
  "file-history-snapshot",
  "summary",
  "permission-mode",
  "last-prompt",
  "api-request-route",
]);

export const SUB_AGENTS = ["Task", "Agent"];
/** From about this idle request on, Claude Code reminds of its own accord. */
export const OWN_REMINDER = 10;

const waitsForSubAgent = ({ name, input }: Json) =>
  SUB_AGENTS.includes(stringOf(name) ?? "") && objectOf(input).run_in_background !== true;

/** Matches hook.ts, which reminds only at a prompt, a compaction or a sub-agent's return. */
function getsReminder({ latest, idle, isAfterCompaction }: BeforeRequest): boolean {
  const runsHook =
    latest.at(-1)?.kind === "prompt" ||
    latest.some(({ message }) => objectsOf(message.content).some(waitsForSubAgent));
  return isAfterCompaction || (runsHook && idle < OWN_REMINDER);
}

export const claudeCode: TranscriptFormat = {
  name: "claude-code",
  title: "Claude Code",
  recognises: (record) => (isTurn(record) && "message" in record) || BOOKKEEPING.has(record.type),
  history: (listener) => new History(listener),
  words: (words) => new PersonsWords(words),
  getsReminder,
};
