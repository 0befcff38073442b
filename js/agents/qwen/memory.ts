import { join } from "node:path";
import { contextFiles } from "../settings.js";
import { home } from "./home.js";
import type { MemoryFiles } from "../agent.js";

export function memory(root: string): MemoryFiles {
  return {
    ...contextFiles([join(root, ".qwen"), home()], ["QWEN.md", "AGENTS.md"]),
    extras: [".qwen/QWEN.local.md", ".qwen/rules"],
    imports: true,
    signs: [".qwen"],
  };
}
