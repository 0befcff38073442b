// What keeps a failure of ours from reaching an agent that runs us in its own process.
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

/** The person's settings, or `undefined` if shouldertap is to do nothing in this agent. */
export const settingsFor = (host: string): Promise<Settings | undefined> =>
  guarded(host, () => (isSwitchedOff() ? undefined : readSettings()))();
