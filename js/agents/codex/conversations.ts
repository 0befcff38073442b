import { join } from "node:path";
import { type Json, objectOf, stringOf, textsOf } from "../../history/reader.js";
import { filesUnder } from "../../node/transcripts/folders.js";
import { type Conversations, type Start, withStarts } from "../../node/transcripts/search.js";
import { home } from "./home.js";

/** Until September 2025, only a message to the model named the working folder. */
const IN_CONTEXT = /^<environment_context>[^]*?(?:<cwd>(.+)<\/cwd>|working directory: (.+))/;

function startIn(record: Json): Start {
  const { cwd, git, source, originator, content } = objectOf(record.payload ?? record);
  const [, tagged, plain] = IN_CONTEXT.exec(textsOf(content)[0] ?? "") ?? [];
  if (content) return { cwd: tagged ?? plain };
  const { branch, repository_url, commit_hash } = objectOf(git);
  return {
    cwd: stringOf(cwd),
    branch: stringOf(branch),
    remote: stringOf(repository_url),
    commit: stringOf(commit_hash),
    isScripted: source === "exec" || source === "mcp" || originator === "codex_exec",
  };
}

export const conversations: Conversations = {
  startIn,
  async list(search) {
    const under = (name: string) => filesUnder(join(home(), name), /^rollout-.*\.jsonl(\.zst)?$/);
    const files = [...(await under("archived_sessions")), ...(await under("sessions"))];
    return withStarts(search, files, startIn);
  },
};
