import { join } from "node:path";
import { type Json, stringOf } from "../../history/reader.js";
import { filesUnder } from "../../node/transcripts/folders.js";
import { type Conversations, inNamedFolders, withStarts } from "../../node/transcripts/search.js";
import { expandHome } from "../folders.js";
import { home } from "./home.js";

const TRANSCRIPT = /\.jsonl$/;

const startIn = ({ cwd }: Json) => ({ cwd: stringOf(cwd) });

export const conversations: Conversations = {
  startIn,
  async list(search) {
    const shared = process.env.PI_CODING_AGENT_SESSION_DIR;
    return shared
      ? withStarts(search, await filesUnder(expandHome(shared), TRANSCRIPT), startIn)
      : inNamedFolders(search, join(home(), "sessions"), TRANSCRIPT, startIn);
  },
};
