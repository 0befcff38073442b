// What keeps a failure of ours from reaching a host that runs us in its own process.
import { logError } from "../log.js";
import { isSwitchedOff, readSettings, type Settings } from "../settings.js";

/** `work`, but a failure is logged for `doctor` and gives `undefined`. */
export function guarded<Args extends unknown[], Result>(
  host: string,
  work: (...args: Args) => Result | Promise<Result>,
): (...args: Args) => Promise<Result | undefined> {
  return async (...args) => {
    try {
      return await work(...args);
    } catch (error) {
      logError(host, error);
      return undefined;
    }
  };
}

/** `undefined` means that the layer stays out of the host altogether. */
export const settingsFor = (host: string): Promise<Settings | undefined> =>
  guarded(host, () => (isSwitchedOff() ? undefined : readSettings()))();
