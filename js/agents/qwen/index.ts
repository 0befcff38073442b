import type { Agent } from "../agent.js";
import { conversations } from "./conversations.js";
import { home } from "./home.js";
import { install } from "./install.js";
import { memory } from "./memory.js";
import { model } from "./model.js";

export const qwen: Agent = {
  name: "qwen",
  title: "Qwen Code",
  program: "qwen",
  home,
  versions: { oldest: "0.23.0" },
  conversations,
  install,
  memory,
  model,
};
