import { claudeCode } from "./claude-code/index.js";
import { codex } from "./codex/index.js";
import { gemini } from "./gemini/index.js";
import type { Agent } from "./agent.js";
import { opencode } from "./opencode/index.js";
import { pi } from "./pi/index.js";
import { qwen } from "./qwen/index.js";

export const AGENTS: readonly Agent[] = [claudeCode, codex, pi, opencode, gemini, qwen];
