// Noticing that the person has said a known rule again. It runs at each of their messages, so it
// reads a small index and never the notes, and it keeps which rule was said but not the message.
import { rmSync } from "node:fs";
import type { HintRecord } from "../../companion/types.js";
import type { Known } from "../../learn/known.js";
import type { Repository } from "../../node/repository.js";
import { hashOf } from "../places.js";
import { projectChangedAt, projectState } from "../projects.js";
import { appendLine, parseLines, readIfThere, readState } from "../state-files.js";

export interface Index {
  rules: Known[];
  /** The work tree whose memory `isHeld` speaks of. */
  workTree: string;
  /** When `learn` last read the conversations. Its counts hold all that was heard until then. */
  learntAt: number;
}

export interface Repeat {
  known: Known;
  conversations: number;
}

export interface Raised extends Repeat {
  hint: HintRecord;
}

interface Heard {
  /** A hash of the rule. */
  rule: string;
  conversation: string;
  time: number;
}

interface Due extends Heard {
  conversations: number;
}

/** An older repeat gives no hint: its turn was broken off, and resumed much later. */
const LONGEST_TURN_MS = 6 * 60 * 60 * 1000;

export const indexFile = (main: string) => projectState(main, "known-rules.json");
const heardFile = (main: string) => projectState(main, "heard.jsonl");
const dueFile = (main: string, conversation: string) =>
  projectState(main, `due-${hashOf(conversation)}.jsonl`);
const linesOf = <Item>(file: string) => parseLines<Item>(readIfThere(file) ?? "");

/** Records the known rules that `message` says again, if `counts` says that a person typed it. */
export async function hear(
  { main, workTree }: Repository,
  conversation: string,
  message: string,
  counts: () => boolean,
): Promise<void> {
  const index = readState<Index>(indexFile(main));
  if (!index?.rules.length || projectChangedAt(main) === 0) return;
  const rules = index.rules.filter((it) => !it.isHeld || index.workTree !== workTree);
  const hashes = rules.map(({ rule }) => hashOf(rule));
  const heard = linesOf<Heard>(heardFile(main))
    .filter(({ rule, time }) => time > index.learntAt && hashes.includes(rule))
    .map((it): [number, string] => [hashes.indexOf(it.rule), it.conversation]);
  const { saidAgain } = await import("../../learn/known.js");
  const repeats = saidAgain(rules, message, conversation, heard);
  if (repeats.length === 0 || !counts()) return;
  for (const { place, conversations } of repeats) {
    const said = { rule: hashes[place], conversation, time: Date.now() };
    appendLine(heardFile(main), said);
    appendLine(dueFile(main, conversation), { ...said, conversations });
  }
}

/** The rules that were said again in the turn that has just ended, once, the most said first. */
export function takeRepeats(main: string, conversation: string): Repeat[] {
  const due = linesOf<Due>(dueFile(main, conversation));
  if (due.length === 0) return [];
  rmSync(dueFile(main, conversation), { force: true });
  const rules = readState<Index>(indexFile(main))?.rules ?? [];
  return due
    .filter(({ time }) => Date.now() - time < LONGEST_TURN_MS)
    .flatMap(({ rule, conversations }) => {
      const known = rules.find((it) => hashOf(it.rule) === rule);
      return known ? { known, conversations } : [];
    })
    .sort((one, other) => other.conversations - one.conversations);
}
