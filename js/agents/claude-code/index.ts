import type { Agent } from "../agent.js";
import { conversations } from "./conversations.js";
import { home } from "./home.js";
import { install } from "./install.js";
import { memory } from "./memory.js";
import { model } from "./model.js";

export const claudeCode: Agent = {
  name: "claude-code",
  title: "Claude Code",
  program: "claude",
  home,
  versions: { oldest: "2.1.169" },
  conversations,
  install,
  memory,
  model,
};
