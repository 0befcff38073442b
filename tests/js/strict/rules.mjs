// The requests that providers refuse, from their docs and public reports. None was tried live.
import { anthropicTurns, prefixSignatures } from "./wire.mjs";

export { firstEdit, thinkingSignature, wireUnits } from "./wire.mjs";

const sameIds = (a, b) => JSON.stringify(a.toSorted()) === JSON.stringify(b.toSorted());
const ofType = (blocks, type) => blocks.filter((block) => block.type === type);

function* anthropic(body) {
  const turns = anthropicTurns(body.messages);
  const signatures = prefixSignatures(body);
  for (const [at, { role, blocks }] of turns.entries()) {
    const before = turns[at - 1]?.blocks ?? [];
    // A system message may carry only settings.
    if (blocks.length === 0 && role !== "system") yield `turn ${at} is empty`;
    if (ofType(blocks, "text").some(({ text }) => !text)) yield `turn ${at} has an empty text`;
    if (role === "system" && turns[at - 1]?.role !== "user") {
      yield `turn ${at}: a system message must follow a user message`;
    }
    // Only signatures made by `thinkingSignature` are checked, so fixtures may hold any other.
    for (const { signature } of ofType(blocks, "thinking")) {
      if (signature?.startsWith("bound:") && signature !== signatures[at]) {
        yield `turn ${at}: the thinking block is bound to a different conversation`;
      }
    }
    const calls = ofType(before, "tool_use");
    const answered = ofType(blocks, "tool_result").map((block) => block.tool_use_id);
    const asked = calls.map((call) => call.id);
    if (!sameIds(asked, answered)) yield `turn ${at}: tool_result ids do not match tool_use ids`;
    if (blocks.slice(0, answered.length).some((block) => block.type !== "tool_result")) {
      yield `turn ${at}: tool_result blocks must come first`;
    }
    for (const { content } of ofType(blocks, "tool_result")) {
      const types = new Set(Array.isArray(content) ? content.map(({ type }) => type) : []);
      if (types.size > 1 && (types.has("tool_reference") || types.has("search_result"))) {
        yield `turn ${at}: tool references and search results cannot be mixed with other content`;
      }
    }
    if (role === "user" && awaitsServer(before) && blocks.length > answered.length) {
      yield `turn ${at}: only tool_result blocks may follow a pending server tool`;
    }
  }
  const last = turns.at(-1);
  if (last?.role === "assistant" && !awaitsServer(last.blocks)) yield "prefill is not supported";
}

function awaitsServer(blocks) {
  return blocks.some(
    ({ type, id, caller }) =>
      (caller && caller.type !== "direct") ||
      (["server_tool_use", "mcp_tool_use"].includes(type) &&
        !blocks.some((other) => other.tool_use_id === id)),
  );
}

function* openaiChat({ messages }) {
  let waiting = new Set();
  for (const [at, message] of messages.entries()) {
    if (message.role === "tool") {
      if (!waiting.delete(message.tool_call_id)) yield `message ${at} answers no tool call`;
      continue;
    }
    if (waiting.size > 0) yield `message ${at} comes before the result of a tool call`;
    waiting = new Set(message.tool_calls?.map((call) => call.id));
  }
  if (waiting.size > 0) yield "a tool call has no result";
}

function* mistral(body) {
  yield* openaiChat(body);
  for (const [at, { role }] of body.messages.entries()) {
    const before = body.messages[at - 1]?.role;
    if (["user", "system"].includes(role) && ["tool", "user"].includes(before)) {
      yield `message ${at}: unexpected role '${role}' after role '${before}'`;
    }
  }
  if (body.messages.at(-1)?.role === "assistant") yield "the last role must be user or tool";
}

const CLIENT_CALLS = [
  "function",
  "custom_tool",
  "apply_patch",
  "computer",
  "local_shell",
  "shell",
].map((tool) => `${tool}_call`);

function* openaiResponses({ input }) {
  if (typeof input === "string") return;
  const waiting = new Map();
  for (const [at, item] of input.entries()) {
    if (CLIENT_CALLS.includes(item.type)) waiting.set(item.call_id, item.type);
    if (CLIENT_CALLS.some((call) => item.type === `${call}_output`)) {
      const call = waiting.get(item.call_id);
      if (item.type !== `${call}_output`) yield `item ${at} answers no ${item.type.slice(0, -7)}`;
      waiting.delete(item.call_id);
    }
    const next = input[at + 1];
    const continues =
      next?.role === "assistant" || /_call$|^(reasoning|program|program_output)$/.test(next?.type);
    if (item.type === "reasoning" && !continues) yield `item ${at}: reasoning without its item`;
  }
  if (waiting.size > 0) yield "a function call has no output";
}

function* gemini({ contents }) {
  const named = (parts, field) =>
    parts.flatMap((part) => (part[field] ? [`${part[field].name}#${part[field].id ?? ""}`] : []));
  for (const [at, { parts }] of contents.entries()) {
    const asked = named(contents[at - 1]?.parts ?? [], "functionCall");
    if (!sameIds(asked, named(parts, "functionResponse"))) {
      yield `content ${at}: function responses do not match the calls`;
    }
    const first = parts.findIndex((part) => part.functionResponse);
    if (first >= 0 && parts.slice(first).some((part) => "text" in part)) {
      yield `content ${at}: text follows a function response`;
    }
  }
  if (contents.at(-1)?.role === "model") yield "requests ending with a model turn are refused";
}

function* geminiInteractions({ input }) {
  const steps = [input].flat();
  const ids = (type, field) => ofType(steps, type).map((step) => step[field]);
  if (!sameIds(ids("function_call", "id"), ids("function_result", "call_id"))) {
    yield "function results do not match the calls";
  }
  if (steps.at(-1)?.type === "model_output") yield "requests ending with a model turn are refused";
}

function* bedrock({ messages, modelId = "" }) {
  const ids = (content, field) => content.flatMap((block) => block[field]?.toolUseId ?? []);
  for (const [at, { role, content }] of messages.entries()) {
    if (role !== (at % 2 === 0 ? "user" : "assistant")) yield `message ${at}: roles must alternate`;
    const answered = ids(content, "toolResult");
    if (!sameIds(ids(messages[at - 1]?.content ?? [], "toolUse"), answered)) {
      yield `message ${at}: toolResult ids do not match toolUse ids`;
    }
    const firstText = content.findIndex((block) => "text" in block);
    const claudeAfter = /claude/.test(modelId) && firstText >= answered.length;
    if (answered.length > 0 && firstText >= 0 && !claudeAfter) {
      yield `message ${at}: conversation blocks and tool results cannot share a turn`;
    }
  }
}

const rules = {
  anthropic,
  "openai-chat": openaiChat,
  mistral,
  "openai-responses": openaiResponses,
  gemini,
  "gemini-interactions": geminiInteractions,
  bedrock,
};

/**
 * Why `provider` would refuse `body`, or null. The body holds the whole history, in `messages`,
 * `input` (Responses) or `contents` (Gemini).
 */
export const refusal = (provider, body) => rules[provider](body).next().value ?? null;
