// A shortcut through long histories. The core crosses the boundary five or six times to read a
// message; this reads the plain ones in bulk, into the rows that `format/skim.rs` describes.
//
// It decides nothing. `src/format` is the definition, and reads every message that is in doubt here.
// tests/js/properties/skim.test.mjs holds the two to the same result.
import { values, wordDigests } from "./host.js";
import { idDigest, textDigest } from "./text.js";

const NOT_PLAIN = 0;
const REPLY = 1;
const REPLY_ITEM = 2;
const RESULTS = 3;
const WORDS = 4;
const SIDE_BITS = 3;

const ROWS_AT_ONCE = 2048;
const MAX_PLAIN_PARTS = 64;
/** As in `reminder/step.rs`. */
const TEXT_SAMPLES = 32;

/** Each method that notes something says whether it was plain. */
class Rows {
  cells = new Uint32Array(2 * (ROWS_AT_ONCE + MAX_PLAIN_PARTS + 1));
  count = 0;
  text = 0;

  /** @param {unknown} id @param {unknown} name @param {any} input */
  call(id, name, input) {
    const tool = wordDigests.get(name);
    return tool !== undefined && !mayHoldList(input) && this.tool(id, tool);
  }

  /** @param {unknown} id @param {number} name */
  tool(id, name = 0) {
    const digest = idDigest(id);
    this.set(this.count++, digest, name);
    return digest !== 0;
  }

  /** @param {unknown} text */
  words(text) {
    if (typeof text === "string") this.text = textDigest(text, TEXT_SAMPLES);
    return this.text !== 0;
  }

  /** @param {number} row @param {number} first @param {number} second */
  set(row, first, second) {
    this.cells[2 * row] = first;
    this.cells[2 * row + 1] = second;
  }
}

/** Taken while it is in use, as a getter may make another tap skim. @type {Rows | undefined} */
let spare;

/** @param {number} slot @param {number} from @param {number} to */
export function skim(slot, from, to) {
  const messages = values[slot];
  const rows = spare ?? new Rows();
  spare = undefined;
  rows.count = 0;
  for (let index = from; index < to && rows.count < ROWS_AT_ONCE; index++) {
    const heading = rows.count++;
    rows.text = 0;
    let side = NOT_PLAIN;
    try {
      side = readMessage(messages[index], rows) || NOT_PLAIN;
    } catch {
      // An odd message.
    }
    if (side === NOT_PLAIN) rows.count = heading + 1;
    const tools = rows.count - heading - 1;
    const isBlank = tools === 0 && rows.text === 0;
    rows.set(heading, isBlank ? NOT_PLAIN : (tools << SIDE_BITS) | side, rows.text);
  }
  spare = rows;
  return rows.cells.subarray(0, 2 * rows.count);
}

/** @param {any} message @param {Rows} rows @returns {number | false} */
function readMessage(message, rows) {
  if (!isRecord(message) || message.hint) return false;
  const { role, type, content } = message;
  const hasParts = Array.isArray(content);
  if (hasParts && content.length > MAX_PLAIN_PARTS) return false;
  if (type !== undefined) return role === undefined && readItem(message, rows);
  if (hasParts) return readParts(message, rows);
  switch (role) {
    case "assistant":
      if (message.tool_calls) return every(message.tool_calls, chatCall, rows) && REPLY;
      return message.function_call === undefined && rows.words(content) && REPLY;
    case "tool":
      return typeof content === "string" && rows.tool(message.tool_call_id) && RESULTS;
    case "user":
      if (content !== undefined) return rows.words(content) && WORDS;
      return every(message.parts, geminiResult, rows) && RESULTS;
    case "model":
      return content === undefined && every(message.parts, geminiCall, rows) && REPLY_ITEM;
    default:
      return false;
  }
}

/** A message whose content is a list. @param {any} message @param {Rows} rows */
function readParts(message, rows) {
  const { role, content } = message;
  const last = content[content.length - 1]?.type;
  switch (role) {
    case "assistant":
      if (last === "tool_use") return every(content, anthropicCall, rows) && REPLY;
      if (last === "tool-call") return every(content, aiSdkCall, rows) && REPLY;
      if (last === "toolCall") return every(content, piCall, rows) && REPLY;
      return message.stopReason === undefined && every(content, bedrockCall, rows) && REPLY;
    case "user":
      if (last === undefined) return every(content, bedrockResult, rows) && RESULTS;
      return every(content, anthropicResult, rows) && RESULTS;
    case "tool":
      return every(content, aiSdkResult, rows) && RESULTS;
    case "toolResult":
      return every(content, isProse, rows) && rows.tool(message.toolCallId) && RESULTS;
    default:
      return false;
  }
}

/** LangChain's messages and OpenAI's items have a type and no role. @param {any} item @param {Rows} rows */
function readItem(item, rows) {
  switch (item.type) {
    case "ai":
      if (Array.isArray(item.content) && !every(item.content, awaitsNoServer, rows)) return false;
      return every(item.tool_calls, langchainCall, rows) && REPLY;
    case "tool":
      return typeof item.content === "string" && rows.tool(item.tool_call_id) && RESULTS;
    case "function_call":
      return openAiCall(item.callId ?? item.call_id, item, rows) && REPLY_ITEM;
    case "function_call_output":
      return typeof item.output === "string" && rows.tool(item.call_id) && RESULTS;
    case "function_call_result":
      return hasText(item.output) && rows.tool(item.callId) && RESULTS;
    case "reasoning":
      return (item.call_id ?? item.callId) === undefined && rows.words(item.id) && REPLY_ITEM;
    default:
      return false;
  }
}

/** @typedef {(part: any, rows: Rows) => boolean} ReadPart */

/** @param {unknown} list @param {ReadPart} readPart @param {Rows} rows */
function every(list, readPart, rows) {
  if (!Array.isArray(list)) return false;
  const { length } = list;
  if (length > MAX_PLAIN_PARTS) return false;
  for (let index = 0; index < length; index++) {
    const part = list[index];
    if (!isRecord(part) || !readPart(part, rows)) return false;
  }
  return true;
}

/** @type {ReadPart} */
const anthropicCall = (part, rows) =>
  part.type === "tool_use"
    ? isDirect(part) && rows.call(part.id, part.name, part.input)
    : isProse(part);

/** @type {ReadPart} */
const anthropicResult = (part, rows) => part.type === "tool_result" && rows.tool(part.tool_use_id);

/** @type {ReadPart} */
const aiSdkCall = (part, rows) =>
  part.type === "tool-call"
    ? !part.providerExecuted && rows.call(part.toolCallId, part.toolName, part.input)
    : isProse(part);

/** @type {ReadPart} */
const aiSdkResult = (part, rows) => part.type === "tool-result" && rows.tool(part.toolCallId);

/** @type {ReadPart} */
const bedrockCall = ({ type, toolUse: call }, rows) =>
  type === undefined &&
  (call === undefined || (isRecord(call) && rows.call(call.toolUseId, call.name, call.input)));

/** @type {ReadPart} */
const bedrockResult = ({ type, toolResult: result }, rows) =>
  type === undefined && isRecord(result) && rows.tool(result.toolUseId);

/** @type {ReadPart} */
const chatCall = (call, rows) =>
  isRecord(call.function) && openAiCall(call.id, call.function, rows);

/** @type {ReadPart} */
const geminiCall = ({ functionCall: call }, rows) =>
  call === undefined || (isRecord(call) && rows.call(call.id, call.name, call.args));

/** @type {ReadPart} */
const geminiResult = ({ functionResponse: result }, rows) =>
  isRecord(result) && rows.tool(result.id);

/** @type {ReadPart} */
const langchainCall = (call, rows) => rows.call(call.id, call.name, call.args);

/** @type {ReadPart} */
const piCall = (part, rows) =>
  part.type === "toolCall" ? rows.call(part.id, part.name, part.arguments) : isProse(part);

/** @type {(id: unknown, call: any, rows: Rows) => boolean} */
const openAiCall = (id, { name, arguments: input }, rows) =>
  typeof input === "string" && rows.call(id, name, input);

/** @typedef {(value: any) => boolean} Test */

/** @type {Test} */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {Test} */
const hasText = (value) => isRecord(value) && typeof value.text === "string";

/** @type {Test} */
const isProse = ({ type }) => type === "text" || type === "thinking" || type === "reasoning";

/** @type {Test} */
const isDirect = ({ caller }) => caller === undefined || caller?.type === "direct";

/** @type {Test} */
const awaitsNoServer = (part) => (part.type === "tool_use" ? isDirect(part) : isProse(part));

/** As in `dialect/checklists.rs`. @type {Test} */
const mayHoldList = (input) =>
  typeof input === "string" ? input.includes("k_progress") : input?.task_progress !== undefined;
