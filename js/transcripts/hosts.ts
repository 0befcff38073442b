import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import type { Host } from "./host.js";
import { messages } from "./messages.js";

/** The first that recognises a record reads the file, so plain messages come last. */
export const HOSTS: Host[] = [claudeCode, codex, messages];
