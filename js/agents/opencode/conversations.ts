import { basename, dirname, join, resolve } from "node:path";
import { entriesOf } from "../../node/transcripts/folders.js";
import type { Conversations } from "../../node/transcripts/search.js";
import { folderIn } from "../folders.js";
import { sessionsIn } from "./database.js";

export const conversations: Conversations = {
  async list({ roots }) {
    const data = join(folderIn("XDG_DATA_HOME", "~/.local/share"), "opencode");
    const chosen = process.env.OPENCODE_DB && resolve(data, process.env.OPENCODE_DB);
    const folder = chosen ? dirname(chosen) : data;
    const listed = [];
    for (const { name } of await entriesOf(folder)) {
      if (chosen ? name !== basename(chosen) : !/^opencode[\w.-]*\.db$/.test(name)) continue;
      listed.push(await sessionsIn(join(folder, name)));
    }
    // A database that cannot be read names no folder, and is kept so that opening it tells why.
    return listed.flat().map((session) => ({ ...session, cwd: session.cwd ?? roots[0] }));
  },
};
