// The extension that package.json names to pi, which lists it under the name of this file.
import { taskTools } from "../../../task-tools.js";
import { guarded, settingsFor } from "../../../runtime/in-process/guard.js";
import { noteWorkTree, projectAt } from "../../../runtime/projects.js";
import type { Pi, PiContext } from "./api.js";
import { addChecks, addSendingOn } from "./checks.js";
import { addHints } from "./hints.js";
import { addReminders } from "./reminders.js";

/** Every extension gets the same event, so a mark on it is seen where we add no tools. */
const TAKEN = Symbol.for("shouldertap");

export default async function shouldertap(pi: Pi): Promise<void> {
  const settings = await settingsFor("pi");
  if (!settings) return;
  let hasStarted = false;
  // Only now are the other extensions' tools known, and pi refuses two tools of one name.
  const start = (event: object, context: PiContext) => {
    if (hasStarted || isLoadedAlready(pi, event)) return;
    hasStarted = true;
    Object.defineProperty(event, TAKEN, { value: true });
    const project = context.cwd ? projectAt(context.cwd) : undefined;
    // Hints come first, so that they are shown the person's messages without reminders.
    if (settings.hints) addHints(pi, context);
    if (settings.reminders) addReminders(pi);
    addChecks(pi);
    addSendingOn(pi, settings.reminders && settings.stopGuard);
    if (project) noteWorkTree(project);
  };
  pi.on("session_start", guarded("pi", start));
}

/** `pi install` and `shouldertap install` each add a copy. */
const isLoadedAlready = (pi: Pi, start: object) =>
  TAKEN in start ||
  pi.getAllTools().some(({ description }) => description === taskTools[0]?.description);
