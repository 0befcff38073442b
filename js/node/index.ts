import type { AcceptOptions } from "../companion/types.js";
import { type TapError, tapError } from "../errors.js";
import { createTap } from "../index.js";
import type { Snapshot, Tap, TapOptions } from "../types.js";
import { loadDecisions, saveDecision } from "./decisions.js";
import { readJson, readText, writeJson, writeText } from "./files.js";
import { Folder } from "./folder.js";

export { openAiCompatible, type OpenAiCompatibleOptions } from "../openai-compatible.js";

const FROM_FOLDER = ["foundation", "memory", "summary", "decisions", "snapshot"] as const;

export interface ProjectOptions extends Omit<TapOptions, (typeof FROM_FOLDER)[number]> {
  /** The memory file, from the project folder. Default: `AGENTS.md`, or else `CLAUDE.md`. */
  memoryFile?: string | undefined;
}

/** A tap whose layers and decisions are files. Only `accept` writes the memory file. */
export interface Project extends Tap {
  /** The file that `accept` writes. It need not exist yet. */
  readonly memoryFile: string;
  /** Writes the summary, the pending hints and the cooldown, for the next `openProject`. */
  save: () => void;
}

/** Opens a project folder. Nothing is written until a decision is made or `save` is called. */
export function openProject(path: string, options: ProjectOptions = {}): Project {
  const { memoryFile, ...tapOptions } = options;
  const misplaced = FROM_FOLDER.find((name) => name in tapOptions);
  if (misplaced) throw tapError("INVALID_OPTION", `${misplaced} comes from the project folder`);
  const folder = new Folder(path, memoryFile);
  const readMemory = () => folder.memoryFiles().map(readText).join("\n\n");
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
    writeJson(folder.state, tap.snapshot());
  }

  function record(id: string): void {
    saveDecision(tap, folder.decisions, id);
    save();
  }

  /** Works out the change to the memory file, and hands it to `use` while the file is still so. */
  async function plan(
    id: string,
    given?: AcceptOptions,
    use?: (file: string, text: string) => void,
  ) {
    for (;;) {
      const [file] = folder.memoryFiles();
      const options = { ...given, memory: readText(file) ?? "" };
      const change = await tap.previewAccept(id, options);
      // Wording a rule can take a model seconds, and the person may have edited the file.
      if ((readText(file) ?? "") !== options.memory) continue;
      if (change.memory !== options.memory) use?.(file, change.memory);
      return { options, change };
    }
  }

  return {
    ...tap,
    get memoryFile() {
      return folder.memoryFiles()[0];
    },
    save,
    // A revision can only name lines of the file that `accept` writes.
    proposeMemory: (layers) =>
      tap.proposeMemory({ memory: () => readText(folder.memoryFiles()[0]), ...layers }),
    previewAccept: async (id, given) => (await plan(id, given)).change,
    async accept(id, given) {
      // Written first, so that a failed write leaves the hint pending.
      const { options } = await plan(id, given, writeText);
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
