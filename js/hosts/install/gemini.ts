import { homedir } from "node:os";
import { join } from "node:path";
import { settingIn } from "./changes.js";
import { commandHooks } from "./command-hooks.js";
import type { Host } from "./host.js";

const EVENTS = { SessionStart: "", BeforeAgent: "", AfterTool: "", AfterAgent: "" };

const folder = () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
const file = () => join(folder(), "settings.json");

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  program: "gemini",
  folder,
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
