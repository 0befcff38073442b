import { join } from "node:path";
import { setting, settingIn } from "../../runtime/install/changes.js";
import { commandHooks } from "../../runtime/install/command-hooks.js";
import type { Hooks, Installation } from "../agent.js";
import { home } from "./home.js";

const EVENTS = {
  SessionStart: "",
  UserPromptSubmit: "",
  PostToolUse: "todo_write",
  PostCompact: "",
  Stop: "",
};

const hooks: Hooks = {
  host: "qwen",
  events: EVENTS,
  checkEvents: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch"],
  // Up to 0.23.3 a time limit is in milliseconds. Later versions read it so from 1000 up.
  fields: { name: "shouldertap", timeout: 10_000 },
};

const TODO_TOOL = ["tools", "todoWrite", "enabled"];
const hasTaskTools = () => settingIn(file(), ...TODO_TOOL) === true;

const file = () => join(home(), "settings.json");

export const install: Installation = {
  changes: () => [commandHooks(file(), hooks)],
  probe: { hooks, event: "UserPromptSubmit" },
  taskTools: () => (hasTaskTools() ? undefined : setting(file(), TODO_TOOL, true)),
  whyQuiet() {
    const reasons = [];
    if (settingIn(file(), "disableAllHooks") === true) {
      reasons.push(`No hook runs while "disableAllHooks" is set in ${file()}.`);
    }
    if (!hasTaskTools()) {
      reasons.push(
        "Its todo tool is off, so there is no list to bring back. " +
          `To turn it on, add "tools": { "todoWrite": { "enabled": true } } to ${file()}.`,
      );
    }
    return reasons;
  },
};
