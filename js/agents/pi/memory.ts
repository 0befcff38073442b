import type { MemoryFiles } from "../agent.js";

export function memory(): MemoryFiles {
  const piFiles = [["AGENTS.override.md"], ["AGENTS.md"], ["CLAUDE.md"]];
  return {
    files: piFiles,
    extras: [],
    global: piFiles,
    starts: "AGENTS.md",
    imports: false,
    signs: [".pi"],
  };
}
