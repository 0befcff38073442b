// Builders for the messages of each format. `calls` are `{ id, name, input, output, isError }`.
// A new format needs a row here only if it brings classes or a new kind of edit; its test is a row
// in tests/support/formats.rs.

const text = (text) => ({ type: "text", text });
const asText = (output) => (typeof output === "string" ? output : JSON.stringify(output));
const plain = {
  system: (content) => [{ role: "system", content }],
  user: (content) => [{ role: "user", content }],
  say: (content) => [{ role: "assistant", content }],
};
const inParts = {
  ...plain,
  user: (words) => [{ role: "user", content: [text(words)] }],
  say: (words) => [{ role: "assistant", content: [text(words)] }],
};
const items = {
  ...plain,
  user: (text) => [{ type: "message", role: "user", content: [{ type: "input_text", text }] }],
  say: (text) => [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }],
};

/** Stand-ins with the fields of LangChain's classes. The real ones are in tests/frameworks. */
class BaseMessage {
  constructor(fields) {
    Object.assign(this, fields);
  }
}
export class HumanMessage extends BaseMessage {
  type = "human";
}
class AIMessage extends BaseMessage {
  type = "ai";
}
export class ToolMessage extends BaseMessage {
  type = "tool";
}
class SystemMessage extends BaseMessage {
  type = "system";
}

export const formats = {
  "openai-chat": {
    ...plain,
    ask: (calls) => [
      {
        role: "assistant",
        content: null,
        tool_calls: calls.map(({ id, name, input }) => ({
          id,
          type: "function",
          function: { name, arguments: asText(input) },
        })),
      },
    ],
    answer: (calls) =>
      calls.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: asText(output) })),
  },
  "openai-responses": {
    ...items,
    ask: (calls) => [
      { type: "reasoning", id: `rs_${calls[0].id}`, summary: [] },
      ...calls.map(({ id, name, input }) => ({
        type: "function_call",
        call_id: id,
        name,
        arguments: asText(input),
      })),
    ],
    answer: (calls) =>
      calls.map(({ id, output }) => ({
        type: "function_call_output",
        call_id: id,
        output: asText(output),
      })),
  },
  anthropic: {
    ...plain,
    system: () => [],
    ask: (calls) => [
      {
        role: "assistant",
        content: calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
      },
    ],
    answer: (calls) => [
      {
        role: "user",
        content: calls.map(({ id, output, isError }) => ({
          type: "tool_result",
          tool_use_id: id,
          content: asText(output),
          ...(isError && { is_error: true }),
        })),
      },
    ],
  },
  "ai-sdk": {
    ...inParts,
    ask: (calls) => [
      {
        role: "assistant",
        content: calls.map(({ id, name, input }) => ({
          type: "tool-call",
          toolCallId: id,
          toolName: name,
          input,
        })),
      },
    ],
    answer: (calls) => [
      {
        role: "tool",
        content: calls.map(({ id, name, output, isError }) => ({
          type: "tool-result",
          toolCallId: id,
          toolName: name,
          output: {
            type: (isError ? "error-" : "") + (typeof output === "string" ? "text" : "json"),
            value: output,
          },
        })),
      },
    ],
  },
  langchain: {
    system: (content) => [new SystemMessage({ content })],
    user: (content) => [new HumanMessage({ content })],
    say: (content) => [new AIMessage({ content, tool_calls: [] })],
    ask: (calls) => [
      new AIMessage({
        content: "",
        tool_calls: calls.map(({ id, name, input }) => ({ id, name, args: input })),
      }),
    ],
    answer: (calls) =>
      calls.map(
        ({ id, output, isError }) =>
          new ToolMessage({
            tool_call_id: id,
            content: asText(output),
            status: isError ? "error" : "success",
          }),
      ),
  },
  "openai-agents": {
    ...items,
    ask: (calls) =>
      calls.map(({ id, name, input }) => ({
        type: "function_call",
        callId: id,
        name,
        arguments: asText(input),
      })),
    answer: (calls) =>
      calls.map(({ id, name, output }) => ({
        type: "function_call_result",
        callId: id,
        name,
        status: "completed",
        output: text(asText(output)),
      })),
  },
  pi: {
    ...inParts,
    say: (words) => [{ role: "assistant", content: [text(words)], stopReason: "stop" }],
    ask: (calls) => [
      {
        role: "assistant",
        stopReason: "toolUse",
        content: calls.map(({ id, name, input }) => ({
          type: "toolCall",
          id,
          name,
          arguments: input,
        })),
      },
    ],
    answer: (calls) =>
      calls.map(({ id, name, output, isError, details }) => ({
        role: "toolResult",
        toolCallId: id,
        toolName: name,
        content: [text(asText(output))],
        isError: Boolean(isError),
        ...(details && { details }),
      })),
  },
  gemini: {
    system: () => [],
    user: (text) => [{ role: "user", parts: [{ text }] }],
    say: (text) => [{ role: "model", parts: [{ text }] }],
    ask: (calls) => [
      {
        role: "model",
        parts: calls.map(({ id, name, input }) => ({
          functionCall: { id, name, args: input },
          thoughtSignature: "s",
        })),
      },
    ],
    answer: (calls) => [
      {
        role: "user",
        parts: calls.map(({ id, name, output, isError }) => ({
          functionResponse: { id, name, response: isError ? { error: output } : { output } },
        })),
      },
    ],
  },
  bedrock: {
    system: () => [],
    user: (text) => [{ role: "user", content: [{ text }] }],
    say: (text) => [{ role: "assistant", content: [{ text }] }],
    ask: (calls) => [
      {
        role: "assistant",
        content: calls.map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } })),
      },
    ],
    answer: (calls) => [
      {
        role: "user",
        content: calls.map(({ id, output, isError }) => ({
          toolResult: {
            toolUseId: id,
            content: [typeof output === "string" ? { text: output } : { json: output }],
            status: isError ? "error" : "success",
          },
        })),
      },
    ],
  },
};

/** New objects with the same classes and the same strings, as most hosts make at each step. */
export function rebuilt(value) {
  if (Array.isArray(value)) return value.map(rebuilt);
  if (typeof value !== "object" || value === null) return value;
  const copy = Object.create(Object.getPrototypeOf(value));
  for (const key of Object.keys(value)) copy[key] = rebuilt(value[key]);
  return copy;
}
