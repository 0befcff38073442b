// Where things are kept. They depend on the home folder alone, because some hosts give their
// hooks a reduced environment.
import { homedir } from "node:os";
import { join } from "node:path";

export const settingsFile = () => join(homedir(), ".config", "shouldertap", "settings.json");

/** The copy of the package that `install` makes, with its dependencies inside it. */
export const installedPackage = () => join(homedir(), ".local", "share", "shouldertap");

/** Logs and the state of conversations, outside every project so that git never sees them. */
export const statePath = (...parts: string[]) =>
  join(homedir(), ".local", "state", "shouldertap", ...parts);

/** Any id, as a file name that cannot leave its folder. */
export const fileNameOf = (id: string) => id.replace(/[^\w-]/g, "_").slice(-120);

/** There for as long as `install` has put us in the host. */
export const receiptFile = (host: string) => statePath("installed", `${host}.json`);
