// One scripted reply, `{ text }` or `{ calls }`, in each provider's form: whole and as events.
// `native` holds items in the provider's own form, which go first. They are not streamed in pieces.
import { thinkingSignature } from "../../js/strict/rules.mjs";

/** Arguments arrive in pieces, as they do from a real model. */
const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

function anthropic({ text, calls = [], compaction, native = [] }, body, id) {
  const content = [
    ...(compaction ? [{ type: "compaction", content: compaction }] : []),
    { type: "thinking", thinking: "Next step.", signature: thinkingSignature(body) },
    ...native,
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map((call) => ({ type: "tool_use", ...call })),
  ];
  const usage = { input_tokens: 10, output_tokens: 5 };
  const usesTool = content.some(({ type }) => type === "tool_use");
  const stop = { stop_reason: usesTool ? "tool_use" : "end_turn", stop_sequence: null };
  const whole = { id, type: "message", role: "assistant", model: body.model, content, usage };
  const pieces = {
    compaction: ({ content }) => [{ content: null }, { type: "compaction_delta", content }],
    thinking: ({ thinking, signature }) => [
      { thinking: "", signature: "" },
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature },
    ],
    text: ({ text }) => [{ text: "" }, { type: "text_delta", text }],
    tool_use: ({ input }) => [
      { input: {} },
      ...halves(JSON.stringify(input)).map((json) => ({
        type: "input_json_delta",
        partial_json: json,
      })),
    ],
  };
  const blocks = content.flatMap((block, index) => {
    const [empty, ...deltas] = pieces[block.type]?.(block) ?? [{}];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  return {
    whole: { ...whole, ...stop },
    kept: [{ role: "assistant", content }],
    events: [
      { type: "message_start", message: { ...whole, content: [], stop_reason: null } },
      ...blocks,
      { type: "message_delta", delta: stop, usage },
      { type: "message_stop" },
    ],
  };
}

function chat({ text = null, calls = [] }, body, id) {
  const toolCalls = calls.map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const said = (tool_calls) => ({ role: "assistant", content: text, ...(!text && { tool_calls }) });
  const message = said(toolCalls);
  const delta = said(toolCalls.map((call, index) => ({ index, ...call })));
  const end = { index: 0, finish_reason: text ? "stop" : "tool_calls" };
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  const head = { id, created: 1, model: body.model };
  const chunk = { ...head, object: "chat.completion.chunk" };
  return {
    whole: { ...head, object: "chat.completion", choices: [{ ...end, message }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta, finish_reason: null }] },
      { ...chunk, choices: [{ ...end, delta: {} }], usage },
      "[DONE]",
    ],
  };
}

function responses({ text, calls = [], native = [] }, body, id) {
  const part = { type: "output_text", text, annotations: [] };
  const status = "completed";
  const output = [
    { type: "reasoning", id: `rs_${id}`, summary: [] },
    ...native,
    ...(text
      ? [{ type: "message", id: `msg_${id}`, role: "assistant", status, content: [part] }]
      : []),
    ...calls.map(({ id, name, input }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: JSON.stringify(input),
      status,
    })),
  ];
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
  const whole = { id, object: "response", created_at: 1, model: body.model, status, output, usage };
  const items = output.flatMap((item, output_index) => {
    const at = { output_index, item_id: item.id, content_index: 0 };
    const [empty, ...deltas] = {
      reasoning: [{}],
      message: [
        { content: [] },
        { type: "response.content_part.added", ...at, part: { ...part, text: "" } },
        { type: "response.output_text.delta", ...at, delta: text },
      ],
      function_call: [
        { arguments: "" },
        { type: "response.function_call_arguments.delta", ...at, delta: item.arguments },
      ],
    }[item.type] ?? [{}];
    return [
      { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
      ...deltas,
      { type: "response.output_item.done", output_index, item },
    ];
  });
  return {
    whole,
    kept: output,
    events: [
      { type: "response.created", response: { ...whole, status: "in_progress", output: [] } },
      ...items,
      { type: "response.completed", response: whole },
    ],
  };
}

function gemini({ text, calls = [], native = [] }) {
  const parts = calls.map(({ name, input }, at) => ({
    functionCall: { name, args: input },
    ...(at === 0 && { thoughtSignature: "c2lnbmVk" }),
  }));
  const content = { role: "model", parts: [...native, ...(text ? [{ text }] : parts)] };
  const whole = { candidates: [{ index: 0, content, finishReason: "STOP" }] };
  return { whole, events: [whole] };
}

function interaction({ text, calls = [] }, body, id) {
  const steps = [
    { type: "thought", signature: "c2lnbmVk" },
    ...(text ? [{ type: "model_output", content: [{ type: "text", text }] }] : []),
    ...calls.map(({ id, name, input }) => ({ type: "function_call", id, name, arguments: input })),
  ];
  const head = { id, model: body.model, status: text ? "completed" : "requires_action" };
  const events = steps.flatMap((step, index) => {
    const pieces = step.arguments ? halves(JSON.stringify(step.arguments)) : [];
    return [
      { event_type: "step.start", index, step: step.arguments ? { ...step, arguments: {} } : step },
      ...pieces.map((piece) => ({
        event_type: "step.delta",
        index,
        delta: { type: "arguments_delta", arguments: piece },
      })),
      { event_type: "step.stop", index },
    ];
  });
  return {
    whole: { ...head, steps },
    kept: steps,
    events: [
      { event_type: "interaction.created", interaction: { ...head, status: "in_progress" } },
      ...events,
      { event_type: "interaction.completed", interaction: head },
    ],
  };
}

/** Never streamed: Bedrock's events are binary. */
function bedrock({ text, calls = [] }) {
  const uses = calls.map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } }));
  return {
    whole: {
      output: { message: { role: "assistant", content: text ? [{ text }] : uses } },
      stopReason: text ? "end_turn" : "tool_use",
      usage: { inputTokens: 10, outputTokens: 5, totalTokens: 15 },
    },
  };
}

export const render = {
  anthropic,
  bedrock,
  "gemini-interactions": interaction,
  gemini,
  mistral: chat,
  "openai-chat": chat,
  "openai-responses": responses,
};
