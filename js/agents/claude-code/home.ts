import { folderIn } from "../folders.js";

/** The folder of Claude Code's settings. */
export const home = () => folderIn("CLAUDE_CONFIG_DIR", "~/.claude");
