import { join } from "node:path";
import { settingIn } from "../../runtime/install/changes.js";
import { commandHooks } from "../../runtime/install/command-hooks.js";
import type { Installation } from "../agent.js";
import { home } from "./home.js";

const EVENTS = { SessionStart: "", BeforeAgent: "", AfterTool: "", AfterAgent: "" };

const file = () => join(home(), "settings.json");

export const install: Installation = {
  // Its time limits are in milliseconds.
  changes: () => [commandHooks(file(), "gemini", EVENTS, { name: "shouldertap", timeout: 10_000 })],
  whyQuiet() {
    const reasons = [];
    const disabled = settingIn(file(), "hooksConfig", "disabled");
    const isListed = Array.isArray(disabled) && disabled.includes("shouldertap");
    if (isListed || settingIn(file(), "hooksConfig", "enabled") === false) {
      reasons.push(`Our hooks are turned off by "hooksConfig" in ${file()}.`);
    }
    const model = String(process.env.GEMINI_MODEL ?? settingIn(file(), "model", "name"));
    const hasTodos = model.startsWith("gemini-2") && settingIn(file(), "useWriteTodos") !== false;
    if (!hasTodos && settingIn(file(), "experimental", "taskTracker") !== true) {
      reasons.push(
        "Only Gemini 2 models get its todo tool. For a task list with the others, " +
          `add "experimental": { "taskTracker": true } to ${file()}.`,
      );
    }
    return reasons;
  },
};
