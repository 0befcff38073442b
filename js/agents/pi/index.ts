import type { Agent } from "../agent.js";
import { conversations } from "./conversations.js";
import { home } from "./home.js";
import { install } from "./install.js";
import { memory } from "./memory.js";
import { model } from "./model.js";

export const pi: Agent = {
  name: "pi",
  title: "pi",
  program: "pi",
  home,
  versions: { oldest: "1.0.4" },
  conversations,
  install,
  memory,
  model,
};
