import type { AcceptOptions } from "../companion/types.js";
import { type TapError, tapError } from "../errors.js";
import { createTap } from "../index.js";
import type { Snapshot, Tap, TapOptions } from "../types.js";
import { loadDecisions, saveDecision } from "./decisions.js";
import { readJson, readText, writeJson, writeText } from "./files.js";
import { Folder } from "./folder.js";
import { withLock } from "./lock.js";
import { type FileChange, type MemoryOptions, ProjectMemory } from "./memory/index.js";

export type { FileChange, HostName, MemoryNote } from "./memory/index.js";
export { openAiCompatible, type OpenAiCompatibleOptions } from "../openai-compatible.js";

const FROM_FOLDER = ["foundation", "memory", "summary", "decisions", "snapshot"] as const;

export interface ProjectOptions
  extends Omit<TapOptions, (typeof FROM_FOLDER)[number]>, MemoryOptions {}

/** A tap whose layers and decisions are files. Only `accept` writes the memory file. */
export interface Project extends Tap {
  /** The file that `accept` writes. It need not exist yet. */
  readonly memoryFile: string;
  /** Also names the file, with what the person should know before it is written. */
  previewAccept: (id: string, options?: AcceptOptions) => Promise<FileChange>;
  /** Writes the summary, the pending hints and the cooldown, for the next `openProject`. */
  save: () => void;
}

/** Opens a project folder. Nothing is written until a decision is made or `save` is called. */
export function openProject(path: string, options: ProjectOptions = {}): Project {
  const { memoryFile, host, ...tapOptions } = options;
  const misplaced = FROM_FOLDER.find((name) => name in tapOptions);
  if (misplaced) throw tapError("INVALID_OPTION", `${misplaced} comes from the project folder`);
  const folder = new Folder(path);
  const files = new ProjectMemory(folder.root, { memoryFile, host });
  const readMemory = () => files.text();
  const readFoundation = () => readText(folder.foundation);
  // A file that cannot be read is an error now, rather than silence later.
  readMemory();
  readFoundation();

  const tap = createNamingFiles(folder, {
    ...tapOptions,
    foundation: readFoundation,
    memory: readMemory,
    summary: readText(folder.summary),
    snapshot: readJson(folder.state) as Snapshot | undefined,
  });
  try {
    loadDecisions(tap, folder.decisions);
  } catch (error) {
    tap.dispose();
    throw error;
  }
  let savedSummary = tap.summary().text;

  function save(): void {
    const { text } = tap.summary();
    folder.keepPrivateFilesOutOfGit();
    if (text !== savedSummary) writeText(folder.summary, text);
    savedSummary = text;
    withLock(folder.state, () => writeJson(folder.state, tap.snapshot()));
  }

  function record(id: string): void {
    withLock(folder.decisions, () => saveDecision(tap, folder.decisions, id));
    save();
  }

  return {
    ...tap,
    get memoryFile() {
      return files.file;
    },
    save,
    // A revision can only name lines of the file that `accept` writes.
    proposeMemory: (layers) => tap.proposeMemory({ memory: () => readText(files.file), ...layers }),
    previewAccept: (id, given) => files.preview(tap, id, given),
    async accept(id, given) {
      // Written first, so that a failed write leaves the hint pending.
      const options = await files.save(tap, id, given);
      const memory = await tap.accept(id, options);
      record(id);
      return memory;
    },
    dismiss(id) {
      tap.dismiss(id);
      record(id);
    },
    undismiss(id) {
      tap.undismiss(id);
      record(id);
    },
  };
}

/** `createTap`, with the file's name in an error that a file is the cause of. */
function createNamingFiles(folder: Folder, options: TapOptions): Tap {
  try {
    return createTap(options);
  } catch (error) {
    const { code, message } = error as TapError;
    const files = { snapshot: folder.state, summary: folder.summary };
    const file = Object.entries(files).find(([option]) => message.startsWith(option))?.[1];
    throw file ? tapError(code, `${file}: ${message}`, error) : error;
  }
}
