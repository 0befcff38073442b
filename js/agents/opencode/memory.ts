import { expandHome } from "../folders.js";
import type { MemoryFiles } from "../agent.js";

export function memory(): MemoryFiles {
  const { env } = process;
  const skipsClaude = env.OPENCODE_DISABLE_CLAUDE_CODE || env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT;
  const ifClaude = (name: string) => (/^(1|true)$/i.test(skipsClaude ?? "") ? [] : [[name]]);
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
