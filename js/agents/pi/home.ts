import { folderIn } from "../folders.js";

/** The folder of pi's settings. */
export const home = () => folderIn("PI_CODING_AGENT_DIR", "~/.pi/agent");
