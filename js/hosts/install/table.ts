import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";
import type { Host } from "./host.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

export const HOSTS: readonly Host[] = [claudeCode, codex, pi, opencode, gemini, qwen];
