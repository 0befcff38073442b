import { join } from "node:path";
import { setting, settingIn } from "../../runtime/install/changes.js";
import { commandHooks } from "../../runtime/install/command-hooks.js";
import type { Hooks, Installation } from "../agent.js";
import { home } from "./home.js";

const hooks: Hooks = {
  host: "gemini",
  events: { SessionStart: "", BeforeAgent: "", AfterTool: "", AfterAgent: "" },
  checkEvents: ["BeforeTool"],
  // Gemini CLI's time limits are in milliseconds.
  fields: { name: "shouldertap", timeout: 10_000 },
};

const file = () => join(home(), "settings.json");

function hasTaskTools(): boolean {
  const model = String(process.env.GEMINI_MODEL ?? settingIn(file(), "model", "name"));
  const hasTodos = model.startsWith("gemini-2") && settingIn(file(), "useWriteTodos") !== false;
  return hasTodos || settingIn(file(), "experimental", "taskTracker") === true;
}

export const install: Installation = {
  changes: () => [commandHooks(file(), hooks)],
  probe: { hooks, event: "BeforeAgent" },
  taskTools: () =>
    hasTaskTools() ? undefined : setting(file(), ["experimental", "taskTracker"], true),
  whyQuiet() {
    const reasons = [];
    const disabled = settingIn(file(), "hooksConfig", "disabled");
    const isListed = Array.isArray(disabled) && disabled.includes("shouldertap");
    if (isListed || settingIn(file(), "hooksConfig", "enabled") === false) {
      reasons.push(`shouldertap's hooks are turned off by "hooksConfig" in ${file()}.`);
    }
    if (!hasTaskTools()) {
      reasons.push(
        "Only Gemini 2 models get its todo tool. For a task list with the others, " +
          `add "experimental": { "taskTracker": true } to ${file()}.`,
      );
    }
    return reasons;
  },
};
