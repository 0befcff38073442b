import type { Agent } from "../agent.js";
import { conversations } from "./conversations.js";
import { home } from "./home.js";
import { install } from "./install.js";
import { memory } from "./memory.js";
import { model } from "./model.js";

export const opencode: Agent = {
  name: "opencode",
  title: "opencode",
  program: "opencode",
  home,
  conversations,
  versions: { oldest: "1.19.5" },
  install,
  memory,
  model,
};
