/** Which memory files each coding agent loads from a folder. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../files.js";
import { isFile } from "../paths.js";

export type HostName = "claude-code" | "codex" | "pi" | "opencode" | "gemini" | "qwen";

export interface Host {
  /** As people call it. */
  title: string;
  /** Groups of files. It loads all of the first group that has any. */
  files: string[][];
  /** The file to start when it would load none. */
  starts: string;
  /** Files and folders of rules that it loads too. They are private or scoped, so never written. */
  extras: string[];
  /** Whether it follows `@path`. */
  imports: boolean;
  /** What a project holds when somebody uses this host in it. */
  signs: string[];
}

const HOSTS: Record<HostName, Host> = {
  "claude-code": {
    title: "Claude Code",
    files: [["CLAUDE.md", ".claude/CLAUDE.md"], ["AGENTS.md"]],
    starts: "CLAUDE.md",
    extras: ["CLAUDE.local.md", ".claude/rules"],
    imports: true,
    signs: [".claude", "CLAUDE.local.md"],
  },
  codex: {
    title: "Codex",
    files: [["AGENTS.override.md"], ["AGENTS.md"]],
    starts: "AGENTS.md",
    extras: [],
    imports: false,
    signs: [".codex", "AGENTS.override.md"],
  },
  pi: {
    title: "pi",
    files: [["AGENTS.override.md"], ["AGENTS.md"], ["CLAUDE.md"]],
    starts: "AGENTS.md",
    extras: [],
    imports: false,
    signs: [".pi"],
  },
  opencode: {
    title: "opencode",
    files: [["AGENTS.md"], ["CLAUDE.md"]],
    starts: "AGENTS.md",
    extras: [],
    imports: false,
    signs: [".opencode", "opencode.json", "opencode.jsonc"],
  },
  gemini: {
    title: "Gemini CLI",
    files: [["GEMINI.md"]],
    starts: "GEMINI.md",
    extras: [],
    imports: true,
    signs: [".gemini/settings.json"],
  },
  qwen: {
    title: "Qwen Code",
    files: [["QWEN.md", "AGENTS.md"]],
    starts: "QWEN.md",
    extras: [".qwen/QWEN.local.md", ".qwen/rules"],
    imports: true,
    signs: [".qwen"],
  },
};

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

/** The hosts, as the project in `root` has set them up. */
export function hostsIn(root: string): Record<HostName, Host> {
  const renamed = (name: "gemini" | "qwen"): Host => {
    const names = contextFileNames(join(root, `.${name}`, "settings.json"));
    return names[0] ? { ...HOSTS[name], files: [names], starts: names[0] } : HOSTS[name];
  };
  return { ...HOSTS, gemini: renamed("gemini"), qwen: renamed("qwen") };
}

function contextFileNames(settings: string): string[] {
  try {
    if (!isFile(settings)) return [];
    const { context } = readJson(settings) as { context?: { fileName?: unknown } };
    const isName = (name: unknown) => typeof name === "string" && /^[\w.-]+\.md$/.test(name);
    return [context?.fileName].flat().filter(isName) as string[];
  } catch {
    // Another program's settings are not ours to complain about.
    return [];
  }
}

/** The files in `folder` that `host` starts from. */
export function entryFiles(host: Host, folder: string): string[] {
  const groups = host.files.map((names) => names.map((name) => join(folder, name)).filter(isFile));
  return groups.find((paths) => paths.length > 0) ?? [];
}

/** The host that the project shows signs of, if there is just one. */
export function evidentHost(hosts: Host[], root: string): Host | undefined {
  const evident = hosts.filter(({ signs }) => signs.some((sign) => existsSync(join(root, sign))));
  return evident.length === 1 ? evident[0] : undefined;
}
