import { join } from "node:path";
import { type Json, stringOf } from "../../history/reader.js";
import { type Conversations, inNamedFolders } from "../../node/transcripts/search.js";
import { folderIn } from "../folders.js";
import { home } from "./home.js";

const startIn = ({ cwd, gitBranch }: Json) => ({ cwd: stringOf(cwd), branch: stringOf(gitBranch) });

export const conversations: Conversations = {
  startIn,
  list(search) {
    const parent = join(folderIn("QWEN_RUNTIME_DIR", home()), "projects");
    return inNamedFolders(search, parent, /^(?!agent-).*\.jsonl$/, startIn);
  },
};
