import { taskTools } from "../../index.js";
import type { TaskToolName } from "../../types.js";
import type { Adapter } from "../shared/adapter.js";
import type { Model, Params } from "./params.js";

type JsonSchema = () => Record<string, unknown>;

/** Spelled out, because Mastra does not take the AI SDK 7's own `Tool` type. */
export interface TaskTool {
  /** Absent. Mastra's types ask for an id and the AI SDK's forbid one; `never` suits both. */
  id: never;
  description: string;
  inputSchema: {
    "~standard": {
      version: 1;
      vendor: string;
      validate: (value: unknown) => { value: unknown };
      jsonSchema: { input: JsonSchema; output: JsonSchema };
    };
  };
  execute: (
    input: unknown,
    options: { toolCallId: string; messages: unknown[] },
  ) => Promise<string>;
}

export function toolsFor(adapter: Adapter<Params, Model>, key: string | undefined) {
  // A tool is shown the history without the reply that calls it. The calls of one step share
  // that array, so it gathers them, and two parallel creations get two ids.
  const callsOfStep = new WeakMap<object, object[]>();
  const tools = taskTools.map(({ name, description, parameters }) => {
    const schema = () => ({ ...structuredClone(parameters) });
    const tool: Omit<TaskTool, "id"> = {
      description,
      // A Standard Schema needs no import. The executor checks the input itself.
      inputSchema: {
        "~standard": {
          version: 1,
          vendor: "shouldertap",
          validate: (value) => ({ value }),
          jsonSchema: { input: schema, output: schema },
        },
      },
      execute(input, { toolCallId, messages }) {
        const call = { type: "tool-call", toolCallId, toolName: name, input };
        const content = [...(callsOfStep.get(messages) ?? []), call];
        callsOfStep.set(messages, content);
        const history = [...messages, { role: "assistant", content }];
        const scope = { key, history, format: "ai-sdk" };
        return adapter.runTaskTool({ name, input, id: toolCallId }, scope);
      },
    };
    return [name, tool];
  });
  return Object.fromEntries(tools) as Record<TaskToolName, TaskTool>;
}
