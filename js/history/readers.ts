import { aiSdk } from "./ai-sdk.js";
import { claudeCode } from "../agents/claude-code/transcript.js";
import { codex } from "../agents/codex/transcript.js";
import { copilot } from "../agents/copilot/transcript.js";
import { gemini } from "../agents/gemini/transcript.js";
import type { TranscriptFormat } from "./reader.js";
import { messages } from "./messages.js";
import { opencode } from "../agents/opencode/transcript.js";
import { pi } from "../agents/pi/transcript.js";
import { qwen } from "../agents/qwen/transcript.js";

/**
 * The first that recognises a record reads the file. Qwen Code's records look like Claude Code's,
 * and many hold a list of messages, so those two come late.
 */
export const HOSTS: TranscriptFormat[] = [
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
