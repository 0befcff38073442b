// Looks at the end of a transcript, as bytes: parsing it would cost more than all the rest.
import { statSync } from "node:fs";
import type { Result } from "../../history/events.js";
import { Tree } from "../../history/tree.js";
import { readFrom } from "../state-files.js";
import type { Protocol } from "./protocol.js";

/** What a hook reads of a transcript as a matter of course. */
const USUAL_BYTES = 4 * 1024 * 1024;
/** How far back a hook searches for a task list that it has not seen, within its time limit. */
const MAX_BYTES = 256 * 1024 * 1024;
const LINE_BREAK = 10;

/** The bytes after `from`, or the last `limit` of them. Empty if there is no transcript yet. */
export function readEnd(path: string | null | undefined, from: number, limit = USUAL_BYTES) {
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!path || !stats?.isFile()) return { bytes: Buffer.alloc(0), start: 0 };
  const start = Math.max(from <= stats.size ? from : 0, stats.size - limit);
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

/** Where `text` stands in `bytes`. A message cannot pose as it, since its quotes are escaped. */
export function placesOf(text: string, bytes: Buffer): number[] {
  const places = [];
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) places.push(at);
  return places;
}

interface ListWrites {
  /** The last write of the whole task list that no rewind has undone. */
  stands?: Result;
  /** Where the transcript has a later write that a rewind has undone. */
  undoneAt: number | undefined;
}

/** `isFirstLook` says that no hook has run in this conversation, so its list may lie far back. */
export function listWrites(
  protocol: Protocol,
  path: string | null | undefined,
  isFirstLook: boolean,
): ListWrites {
  for (let limit = USUAL_BYTES; ; limit *= 4) {
    const end = readEnd(path, 0, limit);
    const writes = listWritesIn(protocol, end);
    const isListNeeded = isFirstLook || writes.undoneAt !== undefined;
    if (writes.stands || !isListNeeded || end.start === 0 || limit >= MAX_BYTES) return writes;
  }
}

function listWritesIn(
  { listTool: name, undone }: Protocol,
  { bytes, start }: ReturnType<typeof readEnd>,
): ListWrites {
  const places = placesOf(`"name":"${name}"`, bytes);
  const stretches = places.length > 0 ? undone(bytes) : [];
  let undoneAt: number | undefined;
  for (const at of places.reverse()) {
    const record = recordAt(bytes, at);
    const input = record?.isSidechain ? undefined : inputOf(name, record);
    if (!input) continue;
    const stands: Result = { name, input, output: "" };
    if (!stretches.some(([from, to]) => from <= at && at < to)) return { stands, undoneAt };
    undoneAt ??= start + at;
  }
  return { undoneAt };
}

/**
 * The rewound stretches of a transcript whose records name their parents. Only whole turns count,
 * since a rewind goes to just before a prompt, and parallel calls make branches within a turn.
 */
export function turnsOffTheBranch(
  bytes: Buffer,
  isPrompt: (record: Record<string, unknown>) => boolean,
): [number, number][] {
  const [tree, prompts] = [new Tree<number>(), [] as number[]];
  for (const at of [0, ...placesOf("\n", bytes).map((end) => end + 1)]) {
    const record = recordAt(bytes, at);
    if (!record?.uuid || record.isSidechain) continue;
    // A compaction starts a new root too, and undoes nothing.
    const opens = isPrompt(record);
    tree.add(
      record.uuid,
      opens ? record.parentUuid : (record.parentUuid ?? record.logicalParentUuid ?? undefined),
      at,
    );
    if (opens) prompts.push(at);
  }
  const live = new Set(tree.liveBranch());
  return prompts.flatMap((at, index) =>
    live.has(at) ? [] : [[at, prompts[index + 1] ?? Infinity]],
  );
}

function inputOf(tool: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  const fields = value as Record<string, unknown>;
  if (fields.name === tool) return fields.input ?? fields.args ?? fields.arguments;
  return Object.values(fields)
    .map((field) => inputOf(tool, field))
    .findLast(Boolean);
}
