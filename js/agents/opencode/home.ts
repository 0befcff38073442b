import { join } from "node:path";
import { folderIn } from "../folders.js";

/** The folder of opencode's settings. */
export const home = () => join(folderIn("XDG_CONFIG_HOME", "~/.config"), "opencode");
