// The extension that package.json names to pi, which lists it under the name of this file.
import { taskTools } from "../../../task-tools.js";
import { guarded, settingsFor } from "../../../runtime/in-process/guard.js";
import { noteWorkTree, projectAt } from "../../../runtime/projects.js";
import type { Pi, PiContext } from "./api.js";
import { addHints } from "./hints.js";
import { addReminders, addStopGuard } from "./reminders.js";

export default async function shouldertap(pi: Pi): Promise<void> {
  const settings = await settingsFor("pi");
  if (!settings) return;
  let hasStarted = false;
  // Only now are the other extensions' tools known, and pi refuses two tools of one name.
  const start = (_: unknown, context: PiContext) => {
    if (hasStarted || isLoadedAlready(pi)) return;
    hasStarted = true;
    const project = context.cwd ? projectAt(context.cwd) : undefined;
    // Hints come first, so that they are shown the person's messages without reminders.
    if (settings.hints) addHints(pi, context);
    if (settings.reminders) addReminders(pi);
    if (settings.reminders && settings.stopGuard) addStopGuard(pi);
    if (project) noteWorkTree(project);
  };
  pi.on("session_start", guarded("pi", start));
}

/** `pi install` and `shouldertap install` each add a copy. */
const isLoadedAlready = (pi: Pi) =>
  pi.getAllTools().some(({ description }) => description === taskTools[0]?.description);
