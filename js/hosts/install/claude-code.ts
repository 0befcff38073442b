import { join } from "node:path";
import { claudeFolder, SUB_AGENTS, TASK_WRITES } from "../hooks/claude-code.js";
import { settingIn } from "./changes.js";
import { commandHooks, type Events } from "./command-hooks.js";
import type { Host } from "./host.js";

/** No hook runs on other tools, since Claude Code has its own reminder for idle steps. */
export const EVENTS: Events = {
  SessionStart: "",
  UserPromptSubmit: "",
  PostToolUse: [...TASK_WRITES, ...SUB_AGENTS].join("|"),
  Stop: "",
};

const TASK_TOOLS = "CLAUDE_CODE_ENABLE_TODO_TOOLS";
const file = () => join(claudeFolder(), "settings.json");

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  program: "claude",
  folder: claudeFolder,
  changes: () => [commandHooks(file(), "claude-code", EVENTS, { timeout: 10 })],
  hasPlugin: () => settingIn(file(), "enabledPlugins", "shouldertap@shouldertap") === true,
  whyQuiet() {
    const reasons = [];
    if (settingIn(file(), "disableAllHooks") === true) {
      reasons.push(`No hook runs while "disableAllHooks" is set in ${file()}.`);
    }
    if (
      !/^(1|true)$/.test(String(settingIn(file(), "env", TASK_TOOLS) ?? process.env[TASK_TOOLS]))
    ) {
      reasons.push(
        "Its default model has no task tools, so there is no list to bring back. " +
          `To turn them on, add "env": { "${TASK_TOOLS}": "1" } to ${file()}.`,
      );
    }
    return reasons;
  },
};
