import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { entriesOf, filesUnder } from "../../node/transcripts/folders.js";
import type { Conversations } from "../../node/transcripts/search.js";
import { home } from "./home.js";

const hashOf = (path: string) => createHash("sha256").update(path).digest("hex");

/** A folder names its project in `.project_root`. Older ones are named by a hash of its path. */
export const conversations: Conversations = {
  async list({ roots, isElsewhere }) {
    const parent = join(home(), "tmp");
    const byHash = new Map(roots.map((root) => [hashOf(root), root]));
    const listed = [];
    for (const { name } of await entriesOf(parent)) {
      const named = await readFile(join(parent, name, ".project_root"), "utf8").catch(() => "");
      const cwd = byHash.get(name) ?? named.trim();
      if (!cwd || isElsewhere(cwd)) continue;
      const files = await filesUnder(join(parent, name, "chats"), /^session-.*\.jsonl?$/);
      // Resuming a `.json` copies it to a `.jsonl`.
      listed.push(files.filter((it) => !files.includes(`${it}l`)).map((name) => ({ name, cwd })));
    }
    return listed.flat();
  },
};
