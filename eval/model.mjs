// The model under test: a server, or any model at all by way of two files.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { openAiCompatible } from "shouldertap/node";

export const readJsonLines = (path) =>
  readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

export const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`;

/** Says nothing of the case or its label. */
const idOf = (key) => createHash("sha256").update(key).digest("hex").slice(0, 10);

/** A model is `{ name, ask(request, key) }`, where `key` names the question across runs. */
export function chooseModel({ "base-url": baseUrl, model, prompts, replies }) {
  if (prompts) return promptWriter(prompts);
  if (replies) return recorded(replies);
  if (!baseUrl) return undefined;
  const body = { max_tokens: 2000 };
  const llm = openAiCompatible({ baseUrl, model, apiKey: process.env.OPENAI_API_KEY, body });
  return { name: model, ask: async (request) => (await llm(request)).text };
}

function promptWriter(path) {
  const lines = new Set();
  return {
    writesPrompts: true,
    ask({ messages }, key) {
      lines.add(`${JSON.stringify({ id: idOf(key), messages })}\n`);
      return "NONE";
    },
    finish() {
      writeFileSync(path, [...lines].sort().join(""));
      console.log(`Wrote ${lines.size} prompts to ${path}`);
    },
  };
}

export function recorded(path, name = `replies in ${path}`) {
  const replies = new Map(readJsonLines(path).map(({ id, reply }) => [id, reply]));
  return {
    name,
    ask(_request, key) {
      if (replies.has(idOf(key))) return replies.get(idOf(key));
      throw new Error(`no reply for prompt ${idOf(key)}; write the prompts and answer them again`);
    },
  };
}

/** An `onEvent` that keeps events, and a check that no call failed: a failure is not a silence. */
export function watch() {
  const events = [];
  return {
    events,
    onEvent: (event) => events.push(event),
    check() {
      const failure = events.find(({ type }) => type === "llm-error");
      if (failure) throw new Error(`The model failed: ${failure.message ?? failure.reason}`);
    },
  };
}
