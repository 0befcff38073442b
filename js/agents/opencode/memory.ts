import { existsSync } from "node:fs";
import { join } from "node:path";
import { versionOf } from "../../runtime/install/version.js";
import { expandHome, folderIn } from "../folders.js";
import type { MemoryFiles } from "../agent.js";

let isVersion1OnPath: boolean | undefined;

/** Asking for the version can start opencode, so that waits for a folder that only 2 makes. */
const usesVersion2 = () =>
  existsSync(join(folderIn("XDG_DATA_HOME", "~/.local/share"), "opencode", "shell")) &&
  !(isVersion1OnPath ??= parseInt(versionOf("opencode") ?? "") === 1);

export function memory(): MemoryFiles {
  const { env } = process;
  const skipsClaude = env.OPENCODE_DISABLE_CLAUDE_CODE || env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT;
  const loadsClaude = !/^(1|true)$/i.test(skipsClaude ?? "") && !usesVersion2();
  const ifClaude = (name: string) => (loadsClaude ? [[name]] : []);
  return {
    files: [["AGENTS.md"], ...ifClaude("CLAUDE.md")],
    picksOnce: true,
    extras: [],
    global: [["AGENTS.md"], ...ifClaude(expandHome("~/.claude/CLAUDE.md"))],
    starts: "AGENTS.md",
    imports: false,
    signs: [".opencode", "opencode.json", "opencode.jsonc"],
  };
}
