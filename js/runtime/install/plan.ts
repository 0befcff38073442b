// Works out what `install` or `uninstall` would do to one agent's files, and does it.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { maskSecrets } from "../../mask.js";
import { readText, writeText } from "../../node/files.js";
import { withLock } from "../../node/lock.js";
import { receiptFile, statePath } from "../places.js";
import { makePrivate, readState, writeState } from "../state-files.js";
import type { Agent } from "../../agents/agent.js";
import { HOOK_LINES } from "./launcher.js";
import { naming } from "./presence.js";

/** `undefined` stands for no file. */
export interface Edit {
  file: string;
  before: string | undefined;
  after: string | undefined;
}

interface Receipt {
  /**
   * Taking our part out also takes the lists that it leaves empty. Where the person had such a
   * list before, this has their text, under the digest of what the removal gives in its place.
   */
  texts: Record<string, string>;
  /** The folders that `install` made, the innermost first. */
  folders: string[];
  /** The files that got our part. An agent with several profiles has one in each. */
  files: string[];
}

const keyOf = (file: string, text: string | undefined) =>
  createHash("sha256").update(`${file}\n${text}`).digest("hex");

const receiptOf = (agent: Agent): Receipt => ({
  texts: {},
  folders: [],
  files: [],
  ...readState<Receipt>(receiptFile(agent.name)),
});

export interface Plan {
  /** The edits to show. Likely secrets are masked, since a key may share its line with a change. */
  edits: Edit[];
  /** Throws if a file has changed since the plan was made. */
  apply: () => Promise<void>;
}

export function planInstall(agent: Agent): Plan {
  const receipt = receiptOf(agent);
  const edits = agent.install.changes().map(({ file, add, remove }) => {
    const before = readText(file);
    const after = naming(file, () => add(before));
    if (after === undefined) return { file, before, after };
    const isFirst = before !== undefined && remove(before) === before;
    if (isFirst && remove(after) !== before) receipt.texts[keyOf(file, remove(after))] = before;
    for (let at = dirname(file); !existsSync(at); at = dirname(at)) receipt.folders.push(at);
    if (remove(after) !== after) receipt.files = [...new Set([...receipt.files, file])];
    return { file, before, after };
  });
  return planOf(edits, async () => {
    await writeState(receiptFile(agent.name), receipt);
    makePrivate(statePath());
  });
}

export function planTaskTools(agent: Agent): Plan {
  const change = agent.install.taskTools?.();
  if (!change) return planOf([]);
  const before = readText(change.file);
  return planOf([
    { file: change.file, before, after: naming(change.file, () => change.add(before)) },
  ]);
}

/** Whether a profile other than the one that the environment names still has our part. */
export function isInOtherProfile(agent: Agent): boolean {
  const changes = agent.install.changes();
  return receiptOf(agent).files.some((file) => {
    if (changes.some((it) => it.file === file)) return false;
    const text = readText(file);
    const change = changes.find((it) => basename(it.file) === basename(file));
    return text !== undefined && change && naming(file, () => change.remove(text)) !== text;
  });
}

export function planUninstall(agent: Agent): Plan {
  const receipt = receiptOf(agent);
  const isStillUsed = isInOtherProfile(agent);
  const edits = agent.install.changes().map(({ file, remove }) => {
    const before = readText(file);
    const rest = before === undefined ? undefined : naming(file, () => remove(before));
    return {
      file,
      before,
      after: rest === before ? rest : (receipt.texts[keyOf(file, rest)] ?? rest),
    };
  });
  return planOf(edits, async () => {
    for (const folder of receipt.folders) {
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
    if (!isStillUsed) rmSync(receiptFile(agent.name), { force: true });
  });
}

function planOf(all: Edit[], finish?: () => Promise<void>): Plan {
  const edits = all.filter(({ before, after }) => before !== after);
  return {
    edits: edits.map(({ file, before, after }) => ({
      file,
      before: masked(before),
      after: masked(after),
    })),
    async apply() {
      edits.forEach((edit) => withLock(edit.file, () => write(edit)));
      await finish?.();
    },
  };
}

/** Masks line by line, so that the lines keep their numbers. Our own command stays readable. */
const masked = (text: string | undefined) =>
  text
    ?.split(HOOK_LINES)
    .map((part, at) => (at % 2 ? part : part.replace(/.+/g, (line) => maskSecrets(line))))
    .join("");

function write({ file, before, after }: Edit): void {
  const now = readText(file);
  if (now === after) return;
  if (now !== before) throw new Error(`${file} changed meanwhile; run the command again`);
  if (after !== undefined) writeText(file, after);
  // Removing a link would leave our part in the file that it leads to.
  else if (lstatSync(file).isSymbolicLink()) writeText(file, file.endsWith(".json") ? "{}\n" : "");
  else rmSync(file);
}
