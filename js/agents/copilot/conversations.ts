import { join } from "node:path";
import { type Json, objectOf, stringOf } from "../../history/reader.js";
import { entriesOf } from "../../node/transcripts/folders.js";
import { type Conversations, withStarts } from "../../node/transcripts/search.js";
import { folderIn } from "../folders.js";

function startIn({ data }: Json) {
  const { cwd, branch, repository } = objectOf(objectOf(data).context ?? data);
  return { cwd: stringOf(cwd), branch: stringOf(branch), remote: stringOf(repository) };
}

export const conversations: Conversations = {
  startIn,
  async list(search) {
    const parent = join(folderIn("COPILOT_HOME", "~/.copilot"), "session-state");
    const files = (await entriesOf(parent)).map(({ name }) => join(parent, name, "events.jsonl"));
    return withStarts(search, files, startIn);
  },
};
