import { join } from "node:path";
import { folderIn } from "../folders.js";

/** The folder of Gemini CLI's settings. */
export const home = () => join(folderIn("GEMINI_CLI_HOME", "~"), ".gemini");
