import type { MemoryFiles } from "../agent.js";

export function memory(): MemoryFiles {
  return {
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
  };
}
