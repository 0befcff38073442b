/** The conversations of one project, among those of every agent. */

import { existsSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { conversations as copilot } from "../../agents/copilot/conversations.js";
import { SESSION } from "../../agents/opencode/database.js";
import { AGENTS } from "../../agents/table.js";
import { tapError } from "../../errors.js";
import type { Json } from "../../history/reader.js";
import { isFile, isLink } from "../paths.js";
import { filesNamed } from "./folders.js";
import { foldersOf } from "./project.js";
import { type Doubt, type Orphan, sortOrphans } from "./removed.js";
import { type Search, startOf } from "./search.js";

export interface Found {
  name: string;
  /** Where the conversation ran, from the top of its work tree. */
  folder: string;
}

export interface FindOptions {
  /** Told of each place that cannot be read. */
  onWarning?: (message: string) => void;
  /** Asked about a removed folder that may have been the project's. A yes or no is remembered. */
  ask?: ((doubt: Doubt) => Promise<boolean | undefined>) | undefined;
}

/** A locked folder of many files would otherwise fill the screen. */
const MAX_WARNINGS = 5;

const FINDERS = [...AGENTS.map((agent) => agent.conversations), copilot];

/**
 * The conversations that a person had in the repository that holds a folder: in all its worktrees
 * and subfolders, also those that are gone.
 */
export async function findConversations(
  folder: string,
  { onWarning, ask }: FindOptions = {},
): Promise<Found[]> {
  const project = foldersOf(folder);
  let warnings = 0;
  const search: Search = {
    roots: project.roots,
    isElsewhere: (cwd) => project.locate(cwd) === undefined,
    skip(path, error) {
      const { errno = 0, message } = error as NodeJS.ErrnoException;
      const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
      if (++warnings <= MAX_WARNINGS) onWarning?.(`${path}: ${reason}`);
    },
  };
  const lists = FINDERS.map((finder) =>
    finder.list(search).catch((error) => {
      search.skip(error.path ?? "an agent's transcripts", error);
      return [];
    }),
  );
  const listed = (await Promise.all(lists)).flat().filter((it) => !it.isScripted);
  const placed = listed.map((it) => ({ ...it, place: project.locate(it.cwd) }));
  const orphans = placed.filter(
    (it): it is Orphan => typeof it.place === "object" || (!it.cwd && !!it.remote),
  );
  const adopted = await sortOrphans(project, orphans, ask);
  return placed.flatMap(({ name, place }) => {
    if (typeof place === "string") return [{ name, folder: place }];
    return adopted.has(name) ? [{ name, folder: "" }] : [];
  });
}

export const findTranscripts = async (folder: string, options?: FindOptions) =>
  (await findConversations(folder, options)).map(({ name }) => name);

const anyStartIn = (record: Json) =>
  FINDERS.map(({ startIn }) => startIn?.(record)).find((start) => start?.cwd) ?? {};

/** The transcripts that the paths name. One from outside `folder`'s project counts as its top's. */
export async function conversationsIn(paths: string[], folder: string): Promise<Found[]> {
  const missing = paths.find((it) => !existsSync(SESSION.exec(it)?.[1] ?? it) && !isLink(it));
  if (missing) throw tapError("INVALID_INPUT", `${missing}: no such file`);
  const project = foldersOf(folder);
  const found = [];
  for (const { name, cwd } of await filesNamed(paths)) {
    // Reading a pipe for its folder would use it up. Any fault is told when the words are read.
    const start = isFile(name) ? await startOf(name, anyStartIn).catch(() => undefined) : undefined;
    const place = project.locate(cwd ?? start?.cwd);
    found.push({ name, folder: typeof place === "string" ? place : "" });
  }
  return found;
}
