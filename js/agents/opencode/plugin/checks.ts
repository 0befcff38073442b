// Checks in either version of opencode.
import { Checks } from "../../../runtime/in-process/checks.js";
import { cwdOf } from "../events.js";
import { HOST } from "./hints.js";

type LookUp = (session: string) => Promise<{ parentID?: string | undefined; folder: string }>;

/** A sub-agent has a session of its own, and may have started another. */
export const checksFor = (lookUp: LookUp) =>
  new Checks<string>(
    HOST,
    async (session) => {
      const { parentID, folder } = await lookUp(session);
      let conversation = session;
      for (let above = parentID; above; above = (await lookUp(above)).parentID) {
        conversation = above;
      }
      return { conversation, folder, agent: parentID && session };
    },
    cwdOf,
  );
