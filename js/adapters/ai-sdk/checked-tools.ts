import { CHECK_TAG } from "../../history/event-log.js";
import type { Adapter } from "../shared/adapter.js";
import type { Model, Params } from "./params.js";

/** What a tool is told of its call. Mastra's own tools find it under `agent`. */
interface CallOptions {
  toolCallId?: string;
  messages?: unknown[];
  threadId?: string;
  agent?: CallOptions;
}

interface ModelOutput {
  type: string;
  value?: unknown;
}

interface Tool {
  execute?: (input: unknown, options?: CallOptions) => unknown;
  outputSchema?: unknown;
  /** The AI SDK passes `{ output }`, and Mastra the output itself. */
  toModelOutput?: (given: unknown) => ModelOutput | PromiseLike<ModelOutput>;
}

/** Holds the note in a result that is an object, which so keeps its shape for the host. */
const NOTE = "shouldertap";

export function checkedTools<Tools extends object>(
  adapter: Adapter<Params, Model>,
  tools: Tools,
  key: string | undefined,
): Tools {
  if (!adapter.hasChecks) return tools;
  const each = Object.entries(tools).map(([name, tool]: [string, Tool]) => {
    const { execute, toModelOutput } = tool;
    if (!execute) return [name, tool];

    async function* outputs(input: unknown, options?: CallOptions): AsyncGenerator<unknown, void> {
      const { toolCallId: id, messages, threadId } = { ...options, ...options?.agent };
      // Mastra's messages lack the steps of the run, so they would never show a retry.
      const history = "requestContext" in Object(options) ? undefined : messages;
      const scope = { key: key ?? threadId ?? adapter.fixedKey, history, format: "ai-sdk" };
      const verdict = await adapter.checkToolCall({ name, input, id }, scope);
      // Text would fail the tool's schema, and an error is not held to it.
      if (verdict?.pause && tool.outputSchema) throw new Error(verdict.text);
      if (verdict?.pause) return yield verdict.text;
      const result = execute?.call(tool, input, options);
      let last: unknown;
      for await (last of isStream(result) ? result : [result]) yield last;
      if (verdict) yield withNote(last, verdict.text);
    }

    async function lastOutput(input: unknown, options?: CallOptions) {
      let last: unknown;
      for await (last of outputs(input, options));
      return last;
    }

    const streams = Object(execute)[Symbol.toStringTag] === "AsyncGeneratorFunction";
    // Both frameworks mark tools with their class, or with fields that a spread would lose.
    const copy = Object.create(Object.getPrototypeOf(tool), {
      ...Object.getOwnPropertyDescriptors(tool),
      execute: field(streams ? outputs : lastOutput),
      ...(toModelOutput && { toModelOutput: field(keepingOurText(toModelOutput.bind(tool))) }),
    });
    return [name, copy];
  });
  return Object.fromEntries(each);
}

const field = (value: unknown) => ({ value, enumerable: true, writable: true, configurable: true });

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  Symbol.asyncIterator in Object(value);

function withNote(output: unknown, note: string): unknown {
  if (output === undefined || output === null) return `Done.\n\n${note}`;
  if (typeof output === "string") return `${output}\n\n${note}`;
  const isRecord = Object.getPrototypeOf(output) === Object.prototype;
  // Any other value has no room for a note, and the host's code relies on its type.
  return isRecord ? { ...output, [NOTE]: note } : output;
}

/** A tool's own `toModelOutput` expects no paused call, and would leave a note out. */
function keepingOurText(own: NonNullable<Tool["toModelOutput"]>) {
  return async (given: unknown): Promise<ModelOutput> => {
    const output = "toolCallId" in Object(given) ? Object(given).output : given;
    if (typeof output === "string" && output.startsWith(CHECK_TAG)) {
      return { type: "text", value: output };
    }
    const [shown, note] = [await own(given), Object(output)[NOTE]];
    if (typeof note !== "string") return shown;
    const { type, value } = shown;
    if (type === "content" && Array.isArray(value)) {
      return { ...shown, value: [...value, { type: "text", text: note }] };
    }
    return { ...shown, value: withNote(value, note) };
  };
}
