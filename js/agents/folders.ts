import { homedir } from "node:os";
import { resolve } from "node:path";

export const expandHome = (path: string) => path.replace(/^~(?=$|[\\/])/, homedir);

/** The folder that an agent's variable names, or else the usual one. Either may start with `~`. */
export const folderIn = (variable: string, usual: string) =>
  resolve(expandHome(process.env[variable] || usual));
