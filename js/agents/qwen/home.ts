import { folderIn } from "../folders.js";

/** The folder of Qwen Code's settings. */
export const home = () => folderIn("QWEN_HOME", "~/.qwen");
