import { join } from "node:path";
import { TASK_WRITES } from "./hook.js";
import { SUB_AGENTS } from "./transcript.js";
import { setting, settingIn } from "../../runtime/install/changes.js";
import { commandHooks } from "../../runtime/install/command-hooks.js";
import type { Events, Hooks, Installation } from "../agent.js";
import { home } from "./home.js";

/** Reminders need no other tools, since Claude Code has its own reminder for idle steps. */
export const EVENTS: Events = {
  SessionStart: "",
  UserPromptSubmit: "",
  PostToolUse: [...TASK_WRITES, ...SUB_AGENTS].join("|"),
  Stop: "",
};

export const hooks: Hooks = {
  host: "claude-code",
  events: EVENTS,
  checkEvents: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch"],
  fields: { timeout: 10 },
};

const TASK_TOOLS = "CLAUDE_CODE_ENABLE_TODO_TOOLS";
const file = () => join(home(), "settings.json");

const hasTaskTools = () =>
  /^(1|true)$/.test(String(settingIn(file(), "env", TASK_TOOLS) ?? process.env[TASK_TOOLS]));

export const install: Installation = {
  changes: () => [commandHooks(file(), hooks)],
  probe: { hooks, event: "UserPromptSubmit" },
  taskTools: () => (hasTaskTools() ? undefined : setting(file(), ["env", TASK_TOOLS], "1")),
  hasPlugin: () => settingIn(file(), "enabledPlugins", "shouldertap@shouldertap") === true,
  whyQuiet() {
    const reasons = [];
    if (settingIn(file(), "disableAllHooks") === true) {
      reasons.push(`No hook runs while "disableAllHooks" is set in ${file()}.`);
    }
    if (!hasTaskTools()) {
      reasons.push(
        "Its default model has no task tools, so there is no list to bring back. " +
          `To turn them on, add "env": { "${TASK_TOOLS}": "1" } to ${file()}.`,
      );
    }
    return reasons;
  },
};
