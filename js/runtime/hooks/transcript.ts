// Looks at the end of a transcript, as bytes: parsing it would cost more than all the rest.
import { statSync } from "node:fs";
import { readFrom } from "../state-files.js";
import type { Call } from "./protocol.js";

const MAX_BYTES = 4 * 1024 * 1024;
const LINE_BREAK = 10;

/** What follows `from`, or the last few megabytes of that. Empty if there is no transcript yet. */
export function readEnd(path: string | null | undefined, from: number) {
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!path || !stats?.isFile()) return { bytes: Buffer.alloc(0), start: 0 };
  const start = Math.max(from <= stats.size ? from : 0, stats.size - MAX_BYTES);
  return { bytes: readFrom(path, start), start };
}

export const lineStart = (bytes: Buffer, at: number) => bytes.lastIndexOf(LINE_BREAK, at) + 1;

/** The record on the line that holds `at`, unless the line is cut off. */
export function recordAt(bytes: Buffer, at: number): Record<string, unknown> | undefined {
  const end = bytes.indexOf(LINE_BREAK, at);
  try {
    return JSON.parse(bytes.toString("utf8", lineStart(bytes, at), end < 0 ? undefined : end));
  } catch {
    return undefined;
  }
}

/** The last call of `tool`. Inside a string its quotes would be escaped, so no text can pose as one. */
export function lastCallOf(tool: string, path: string | null | undefined): Call[] {
  const { bytes } = readEnd(path, 0);
  for (let at = bytes.length; at > 0; at = lineStart(bytes, at) - 1) {
    at = bytes.lastIndexOf(`"name":"${tool}"`, at);
    if (at < 0) break;
    const record = recordAt(bytes, at);
    const input = record?.isSidechain ? undefined : inputOf(tool, record);
    if (input) return [{ name: tool, input, output: "" }];
  }
  return [];
}

/** The ids of Claude Code's replies from the last call of one of `tools` on, up to `limit`. */
export function repliesFrom(tools: string[], path: string | null | undefined, limit: number) {
  const { bytes } = readEnd(path, 0);
  const call = Math.max(...tools.map((tool) => bytes.lastIndexOf(`"name":"${tool}","input"`)));
  const ids = new Set<unknown>();
  for (let at = call < 0 ? -1 : lineStart(bytes, call); at >= 0 && ids.size < limit; at++) {
    at = bytes.indexOf('"type":"assistant"', at);
    if (at < 0) break;
    const record = recordAt(bytes, at);
    if (record?.type === "assistant" && !record.isSidechain) ids.add(Object(record.message).id);
  }
  return [...ids];
}

function inputOf(tool: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  const fields = value as Record<string, unknown>;
  if (fields.name === tool) return fields.input ?? fields.args ?? fields.arguments;
  return Object.values(fields)
    .map((field) => inputOf(tool, field))
    .findLast(Boolean);
}
