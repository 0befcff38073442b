import { join } from "node:path";
import { type Json, stringOf } from "../../history/reader.js";
import { type Conversations, inNamedFolders } from "../../node/transcripts/search.js";
import { home } from "./home.js";

/** `claude -p` and CI. Editors and apps that people type into have other entry points. */
const SCRIPTED = new Set<unknown>(["sdk-cli", "claude-code-github-action"]);

const startIn = ({ cwd, gitBranch, entrypoint }: Json) => ({
  cwd: stringOf(cwd),
  branch: stringOf(gitBranch),
  isScripted: SCRIPTED.has(entrypoint),
});

export const conversations: Conversations = {
  startIn,
  list: (search) =>
    inNamedFolders(search, join(home(), "projects"), /^(?!agent-).*\.jsonl$/, startIn),
};
