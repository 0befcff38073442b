import { join } from "node:path";
import { contextFiles } from "../settings.js";
import { home } from "./home.js";
import type { MemoryFiles } from "../agent.js";

export function memory(root: string): MemoryFiles {
  return {
    ...contextFiles([join(root, ".gemini"), home()], ["GEMINI.md"]),
    extras: [],
    imports: true,
    signs: [".gemini/settings.json"],
  };
}
