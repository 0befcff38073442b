import { existsSync } from "node:fs";
import { internalsOf, SHARED, type SharedOption } from "../companion/internals.js";
import type { HintMessage } from "../companion/types.js";
import { type TapError, tapError } from "../errors.js";
import { createTap } from "../index.js";
import type { Snapshot, Tap, TapOptions } from "../types.js";
import { readJson, readText } from "./files.js";
import { Folder } from "./folder.js";
import {
  type FileChange,
  type MemoryOptions,
  ProjectMemory,
  type SaveOptions,
} from "./memory/index.js";
import { StateFile } from "./state-file.js";

export type { FileChange, HostName, MemoryNote, SaveOptions, Scope } from "./memory/index.js";
export { openAiCompatible, type OpenAiCompatibleOptions } from "../openai-compatible.js";

const FROM_FOLDER = ["foundation", "memory", "summary", "decisions", "snapshot"] as const;

export interface ProjectOptions
  extends Omit<TapOptions, (typeof FROM_FOLDER)[number]>, MemoryOptions {}

/** A tap whose layers and decisions are files. Only `accept` writes the memory file. */
export interface Project extends Tap {
  /** The file that `accept` writes. It need not exist yet. */
  readonly memoryFile: string;
  /** Also names the file, with what the person should know before it is written. */
  previewAccept: (id: string, options?: SaveOptions) => Promise<FileChange>;
  accept: (id: string, options?: SaveOptions) => Promise<string>;
  /** Writes the project's state and this conversation's summary, for the next `openProject`. */
  save: () => void;
  /**
   * Call it after each turn, or when a conversation ends. Now and then it asks the model about what
   * the person said in the project's conversations. Gives `[]` or one hint.
   */
  lookForHint: () => Promise<HintMessage[]>;
}

/**
 * Opens a project folder for one conversation. A folder without state is left untouched until a
 * decision, `save` or `lookForHint`. From then on its taps share each change at once.
 */
export function openProject(path: string, options: ProjectOptions = {}): Project {
  const { memoryFile, host, personal, ...tapOptions } = options;
  const misplaced = FROM_FOLDER.find((name) => name in tapOptions);
  if (misplaced) throw tapError("INVALID_OPTION", `${misplaced} comes from the project folder`);
  const folder = new Folder(path);
  const files = new ProjectMemory(folder.root, { memoryFile, host, personal });
  const readMemory = () => files.text();
  const readFoundation = () => readText(folder.foundation);
  // A file that cannot be read is an error now, rather than silence later.
  readMemory();
  readFoundation();

  const conversation = createNamingFiles(folder, {
    ...tapOptions,
    summary: readText(folder.summary),
    snapshot: readJson(folder.state) as Snapshot | undefined,
    [SHARED]: {},
  });
  const { newProject, inProject } = internalsOf(conversation);
  const project = newProject();
  const layers = { foundation: readFoundation, memory: readMemory };
  const tap = inProject({ project, sync: () => state.sync() }, { ...tapOptions, ...layers });
  const state: StateFile = new StateFile(folder, project, tap);
  let isOpen = true;
  function dispose() {
    if (!isOpen) return;
    isOpen = false;
    state.flush();
    conversation.dispose();
    project.dispose();
  }
  try {
    const hadState = existsSync(folder.state);
    state.takeInFormerStates();
    // A state that was just moved in holds a saved conversation, which this tap started without.
    if (!hadState && existsSync(folder.state)) return (dispose(), openProject(path, options));
    state.load();
  } catch (error) {
    dispose();
    throw error;
  }

  /** `member`, after catching up with the project's other taps. */
  const synced =
    <Result>(member: () => Result) =>
    () => (state.sync(), member());

  /** `hook`, with what it heard from the person stored soon after. */
  const listening = <Hook extends (...args: never[]) => unknown>(hook: Hook) =>
    ((...args) => {
      const result = hook(...args);
      state.syncSoon();
      return result;
    }) as Hook;

  const deciding = (decide: (id: string) => void) => (id: string) => {
    state.load();
    decide(id);
    state.save(id);
  };

  return {
    ...tap,
    get memoryFile() {
      return files.file;
    },
    save: () => state.save(),
    async lookForHint() {
      state.mayCreate = true;
      state.sync();
      return internalsOf(tap).lookForHint();
    },
    onPreLlmRequest: listening(tap.onPreLlmRequest),
    onStop: listening(tap.onStop),
    pendingHints: synced(tap.pendingHints),
    decisions: synced(tap.decisions),
    // A revision can only name lines of the file that `accept` writes.
    proposeMemory: (layers) => tap.proposeMemory({ memory: () => readText(files.file), ...layers }),
    previewAccept: (id, given) => files.preview(tap, id, given),
    async accept(id, given) {
      // Written first, so that a failed write leaves the hint pending.
      const options = await files.save(tap, id, given);
      const memory = await tap.accept(id, options);
      state.save(id);
      return memory;
    },
    dismiss: deciding((id) => {
      const { rule } = tap.decisions().find((it) => it.id === id && it.status === "accepted") ?? {};
      const [saved] = rule ? files.find(rule) : [];
      if (!saved) return tap.dismiss(id);
      const advice = "to take it out, run shouldertap rules";
      throw tapError("INVALID_INPUT", `that rule is saved in ${saved.file}; ${advice}`);
    }),
    undismiss: deciding(tap.undismiss),
    dispose,
  };
}

/** `createTap`, with the file's name in an error that a file is the cause of. */
function createNamingFiles(folder: Folder, options: TapOptions & SharedOption): Tap {
  try {
    return createTap(options);
  } catch (error) {
    const { code, message } = error as TapError;
    const files = { snapshot: folder.state, summary: folder.summary };
    const file = Object.entries(files).find(([option]) => message.startsWith(option))?.[1];
    throw file ? tapError(code, `${file}: ${message}`, error) : error;
  }
}
