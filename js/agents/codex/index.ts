import type { Agent } from "../agent.js";
import { conversations } from "./conversations.js";
import { home } from "./home.js";
import { install } from "./install.js";
import { memory } from "./memory.js";
import { model } from "./model.js";

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  program: "codex",
  home,
  versions: { oldest: "0.146.1" },
  conversations,
  install,
  memory,
  model,
};
