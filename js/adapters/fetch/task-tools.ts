import { taskTools } from "../../index.js";
import { tapError } from "../../errors.js";

type Schema = { type: "object"; [keyword: string]: unknown };
type Named = { name: string; description: string };

/** One entry of `tools`, as each API takes it. */
export interface WireTools {
  "openai-chat": { type: "function"; function: Named & { parameters: Schema } };
  "openai-responses": Named & { type: "function"; parameters: Schema; strict: false };
  anthropic: Named & { input_schema: Schema };
  gemini: { functionDeclarations: (Named & { parametersJsonSchema: Schema })[] };
  "gemini-interactions": Named & { type: "function"; parameters: Schema };
}

export type WireFormat = keyof WireTools;

export function taskToolsFor<Format extends WireFormat>(format: Format): WireTools[Format][] {
  const tools = structuredClone(taskTools).map((tool) => ({
    ...tool,
    parameters: { ...tool.parameters },
  }));
  const byFormat: { [Each in WireFormat]: WireTools[Each][] } = {
    "openai-chat": tools.map((tool) => ({ type: "function", function: tool })),
    "openai-responses": tools.map((tool) => ({ type: "function", ...tool, strict: false })),
    anthropic: tools.map(({ parameters, ...named }) => ({ ...named, input_schema: parameters })),
    gemini: [
      {
        functionDeclarations: tools.map(({ parameters, ...named }) => ({
          ...named,
          parametersJsonSchema: parameters,
        })),
      },
    ],
    "gemini-interactions": tools.map((tool) => ({ type: "function", ...tool })),
  };
  if (Object.hasOwn(byFormat, format)) return byFormat[format];
  throw tapError("INVALID_OPTION", `format must be one of ${Object.keys(byFormat).join(", ")}`);
}
