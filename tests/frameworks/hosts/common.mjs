// Each file here drives one real framework. `start(setup)` gives `{ adapter, turn, stored }`, and
// all that survives a restart is in `setup.disk`. `setup.builtIn` picks our task tools.
import { z } from "zod";

export const MODELS = {
  anthropic: "claude-opus-5-5",
  "openai-chat": "gpt-4.1",
  gateway: "anthropic/claude-opus-5-5",
  mistral: "mistral-large-latest",
  "openai-responses": "gpt-5.6",
  bedrock: "us.anthropic.claude-opus-5-5-v1:0",
  gemini: "gemini-3.6-flash",
};

export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
export const PNG_URL = `data:image/png;base64,${PNG}`;

export const SYSTEM = "You are a coding agent.";
export const SUB_SYSTEM = "You are a SUBAGENT.";

export const schemas = {
  work: z.object({ part: z.number() }),
  delegate: z.object({ input: z.string() }),
  write_todos: z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) }),
};

export function jsonSchemaOf(name) {
  const schema = z.toJSONSchema(schemas[name]);
  delete schema.$schema;
  return schema;
}

export const results = { work: "Worked.", write_todos: "Saved." };

/** Histories pass through JSON, as they would through a database. */
export const load = (disk, chat) => JSON.parse(disk.get(chat) ?? "[]");
export const save = (disk, chat, history) => disk.set(chat, JSON.stringify(history));
