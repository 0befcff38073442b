import { aiSdk } from "./ai-sdk.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { gemini } from "./gemini.js";
import type { Host } from "./host.js";
import { messages } from "./messages.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

/**
 * The first that recognises a record reads the file. Qwen Code's records look like Claude Code's,
 * and many hold a list of messages, so those two come late.
 */
export const HOSTS: Host[] = [
  qwen,
  claudeCode,
  codex,
  pi,
  gemini,
  opencode,
  copilot,
  aiSdk,
  messages,
];
