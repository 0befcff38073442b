import { join } from "node:path";
import { parse } from "smol-toml";
import { fileNames, settingsIn } from "../settings.js";
import { home } from "./home.js";
import type { MemoryFiles } from "../agent.js";

export function memory(): MemoryFiles {
  const codex = settingsIn(join(home(), "config.toml"), parse);
  const fallbacks = fileNames(codex.project_doc_fallback_filenames).map((name) => [name]);
  return {
    files: [["AGENTS.override.md"], ["AGENTS.md"], ...fallbacks],
    extras: [],
    global: [["AGENTS.override.md"], ["AGENTS.md"]],
    starts: "AGENTS.md",
    imports: false,
    maxBytes: Number(codex.project_doc_max_bytes ?? 32 * 1024),
    signs: [".codex", "AGENTS.override.md"],
  };
}
