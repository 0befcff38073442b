import type { AsModel } from "./model.js";
import type { Conversations } from "../node/transcripts/search.js";

/** Our part of one file. Both functions work on text, and throw if they cannot parse it. */
export interface FileChange {
  file: string;
  /** The text with our part in it, up to date. `undefined` stands for no file. */
  add: (text: string | undefined) => string | undefined;
  /** The text without our part, or `undefined` if nothing else is left. */
  remove: (text: string) => string | undefined;
}

/** Each event, with the tools that it is wanted for, or `""` for all that the event covers. */
export type Events = Readonly<Record<string, string>>;

/** An agent's command hooks. */
export interface Hooks {
  host: string;
  events: Events;
  /** Events that only checks need. Their hooks start no Node until a check is on. */
  checkEvents: readonly string[];
  /** What goes beside each command, as a time limit does. */
  fields: object;
}

/** What `install`, `uninstall` and `doctor` know of an agent's settings. */
export interface Installation {
  /** What makes the agent load the package at `installedPackage()`. */
  changes: () => FileChange[];
  /** Whether the agent's own installer has added us, in place of `install`. */
  hasPlugin?: () => boolean;
  /** Its command hooks, and the event with which `doctor` tries them. */
  probe?: { hooks: Hooks; event: string };
  /** The edit that turns its task tools on, if they are off. `uninstall` leaves it. */
  taskTools?: () => Omit<FileChange, "remove"> | undefined;
  /** What taking us out does to the person's own settings, as whole sentences. */
  beforeUninstall?: () => string[];
  /** What the person still has to do, or should know, as whole sentences. */
  whyQuiet: () => string[];
}

/** Which memory files an agent loads. tests/agents/save.test.mjs checks it on the programs. */
export interface MemoryFiles {
  /** Groups of files. It loads all of the first group that has any. */
  files: string[][];
  /** The groups that this machine's version loads, if it is too old to load all of `files`. */
  filesHere?: string[][] | undefined;
  /** Whether the agent picks one group for all the folders on the way up, and not one in each. */
  picksOnce?: boolean;
  /** Whether files above the repository count when it picks. */
  looksAbove?: boolean;
  /** Files and folders of rules that it loads too. They are private or scoped, so never written. */
  extras: string[];
  /** Like `files` and `extras`, for the person in every project, from `home`. */
  global: string[][];
  globalExtras?: string[];
  /** The file to start when it would load none, in a project and in `home`. */
  starts: string;
  /** Whether the agent follows `@path`. */
  imports: boolean;
  /** How many bytes it reads of all of a project's files together. */
  maxBytes?: number;
  /** What a project holds when somebody uses this agent in it. */
  signs: string[];
}

export type AgentName = "claude-code" | "codex" | "pi" | "opencode" | "gemini" | "qwen";

/** All that is particular to one coding agent. Its hook or plugin lies in the same folder. */
export interface Agent {
  /** The agent's name on the command line. */
  name: AgentName;
  /** The name that people know it by. */
  title: string;
  /** The agent is present if this program is on PATH, or if its home exists. */
  program: string;
  /** The folder of its settings. */
  home: () => string;
  /** `install` and `doctor` name the oldest version that we support to whoever has an older one. */
  versions?: { oldest: string };
  conversations: Conversations;
  install: Installation;
  /** The memory files that it loads, as this machine and the project in `root` have set it up. */
  memory: (root: string) => MemoryFiles;
  /** How it answers `learn`, if it can do so with no tools. */
  model?: AsModel;
}
