/** Which memory files each coding agent loads. tests/agents/save.test.mjs checks it on the programs. */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import which from "which";
import { readText } from "../files.js";
import { isFile } from "../paths.js";

export type HostName = "claude-code" | "codex" | "pi" | "opencode" | "gemini" | "qwen";

export interface Host {
  name: HostName;
  /** As people call it. */
  title: string;
  program: string;
  /** The folder of its settings. */
  home: string;
  /** Groups of files. It loads all of the first group that has any. */
  files: string[][];
  /** Whether it picks one group for all the folders on the way up, and not one in each. */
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
  /** Whether it follows `@path`. */
  imports: boolean;
  /** How many bytes it reads of all of a project's files together. */
  maxBytes?: number;
  /** What a project holds when somebody uses this host in it. */
  signs: string[];
}

export const HOST_NAMES: HostName[] = ["claude-code", "codex", "pi", "opencode", "gemini", "qwen"];

/** A file that is one person's own, although it lies in the project. */
export const isLocal = (path: string) => path.endsWith(".local.md");

export const expandHome = (path: string) => path.replace(/^~(?=$|[\\/])/, homedir);

const folderIn = (variable: string, usual: string) =>
  resolve(expandHome(process.env[variable] || usual));

/** The hosts, as this machine and the project in `root` have set them up. */
export function hostsIn(root: string): Host[] {
  const { env } = process;
  const codexHome = folderIn("CODEX_HOME", "~/.codex");
  const codex = settingsIn(join(codexHome, "config.toml"), parseToml);
  const fallbacks = fileNames(codex.project_doc_fallback_filenames).map((name) => [name]);
  const piFiles = [["AGENTS.override.md"], ["AGENTS.md"], ["CLAUDE.md"]];
  const skipsClaude = env.OPENCODE_DISABLE_CLAUDE_CODE || env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT;
  const ifClaude = (name: string) => (/^(1|true)$/i.test(skipsClaude ?? "") ? [] : [[name]]);

  /** The project's settings rename a host's files, or else the person's do. */
  const renamable = (name: string, home: string, usual: [string, ...string[]]) => {
    const [starts = usual[0], ...others] =
      [join(root, `.${name}`), home]
        .map((folder) => settingsIn(join(folder, "settings.json"), parseJsonc).context)
        .map((context) => fileNames((context as { fileName?: unknown } | undefined)?.fileName))
        .find((names) => names.length > 0) ?? usual;
    return { home, starts, files: [[starts, ...others]], global: [[starts, ...others]] };
  };

  return [
    {
      name: "claude-code",
      title: "Claude Code",
      program: "claude",
      home: folderIn("CLAUDE_CONFIG_DIR", "~/.claude"),
      files: [
        ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
        ["AGENTS.md", ".claude/AGENTS.md"],
      ],
      picksOnce: true,
      looksAbove: true,
      extras: [".claude/rules"],
      global: [["CLAUDE.md"]],
      globalExtras: ["rules"],
      starts: "CLAUDE.md",
      imports: true,
      signs: [".claude", "CLAUDE.local.md"],
    },
    {
      name: "codex",
      title: "Codex",
      program: "codex",
      home: codexHome,
      files: [["AGENTS.override.md"], ["AGENTS.md"], ...fallbacks],
      extras: [],
      global: [["AGENTS.override.md"], ["AGENTS.md"]],
      starts: "AGENTS.md",
      imports: false,
      maxBytes: Number(codex.project_doc_max_bytes ?? 32 * 1024),
      signs: [".codex", "AGENTS.override.md"],
    },
    {
      name: "pi",
      title: "pi",
      program: "pi",
      home: folderIn("PI_CODING_AGENT_DIR", "~/.pi/agent"),
      files: piFiles,
      extras: [],
      global: piFiles,
      starts: "AGENTS.md",
      imports: false,
      signs: [".pi"],
    },
    {
      name: "opencode",
      title: "opencode",
      program: "opencode",
      home: join(folderIn("XDG_CONFIG_HOME", "~/.config"), "opencode"),
      files: [["AGENTS.md"], ...ifClaude("CLAUDE.md")],
      picksOnce: true,
      extras: [],
      global: [["AGENTS.md"], ...ifClaude(expandHome("~/.claude/CLAUDE.md"))],
      starts: "AGENTS.md",
      imports: false,
      signs: [".opencode", "opencode.json", "opencode.jsonc"],
    },
    {
      name: "gemini",
      title: "Gemini CLI",
      program: "gemini",
      ...renamable("gemini", join(folderIn("GEMINI_CLI_HOME", "~"), ".gemini"), ["GEMINI.md"]),
      extras: [],
      imports: true,
      signs: [".gemini/settings.json"],
    },
    {
      name: "qwen",
      title: "Qwen Code",
      program: "qwen",
      ...renamable("qwen", folderIn("QWEN_HOME", "~/.qwen"), ["QWEN.md", "AGENTS.md"]),
      extras: [".qwen/QWEN.local.md", ".qwen/rules"],
      imports: true,
      signs: [".qwen"],
    },
  ];
}

export const isOnMachine = ({ home, program }: Host) =>
  existsSync(home) || which.sync(program, { nothrow: true }) !== null;

export const hasSigns = ({ signs }: Host, root: string) =>
  signs.some((sign) => existsSync(join(root, sign)));

export const titlesOf = (hosts: Host[]) =>
  new Intl.ListFormat("en").format(hosts.map(({ title }) => title));

function settingsIn(path: string, parse: (text: string) => unknown): Record<string, unknown> {
  try {
    return Object(isFile(path) ? parse(readText(path)?.trim() ?? "") : {});
  } catch {
    // Another program's settings are not ours to complain about.
    return {};
  }
}

const fileNames = (setting: unknown) =>
  [setting].flat().filter((it): it is string => typeof it === "string" && /^[\w.-]+\.md$/.test(it));
