import { folderIn } from "../folders.js";

/** The folder of Codex's settings. */
export const home = () => folderIn("CODEX_HOME", "~/.codex");
