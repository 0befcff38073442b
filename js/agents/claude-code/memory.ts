import { isOlder, recordedVersionOf } from "../../runtime/install/version.js";
import type { MemoryFiles } from "../agent.js";

const OWN_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
/** Version 2.1.277 began to load AGENTS.md, but not yet through a cloud or a gateway. */
const LOADS_AGENTS_MD_SINCE = "2.1.281";

export function memory(): MemoryFiles {
  return {
    files: [OWN_FILES, ["AGENTS.md", ".claude/AGENTS.md"]],
    filesHere: isOlder(recordedVersionOf("claude"), LOADS_AGENTS_MD_SINCE)
      ? [OWN_FILES]
      : undefined,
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
