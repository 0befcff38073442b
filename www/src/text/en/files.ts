import type { Cause } from "../../files/reading.js";
import { count } from "./count.js";

const causes: Record<Cause, string> = {
  empty: "it is empty.",
  "not-text":
    "it is not UTF-8 text. It may be an image, an archive, a database, or text in another encoding.",
  "not-json": "it is text, but not JSON, so it is no transcript.",
  "broken-json": "its JSON is damaged or cut off.",
  "too-long": "one record in it is too long to read.",
  "unknown-format": "it is JSON, but neither a known agent's transcript nor a list of messages.",
  "no-replies": "it ends before the model's first reply.",
  "sub-agents-only": "it holds only a sub-agent's conversation.",
  changed: "it changed on disk or cannot be opened. Drop it again.",
  "broken-archive": "its Zstandard data is damaged or cut off.",
  "too-many": "the page holds as many excerpts as it can. Forget them, and drop fewer transcripts.",
  "long-memory": "a memory file may hold up to 1,000,000 characters.",
};

export const files = {
  files: {
    chooseFolder: "Choose a folder",
    chooseFiles: "Choose files",
    where: "Where agents keep transcripts",
    places: [
      ["Claude Code", "~/.claude/projects"],
      ["Codex", "~/.codex/sessions"],
      ["Gemini CLI", "~/.gemini/tmp"],
      ["pi", "~/.pi/agent/sessions"],
    ],
    reading: "Reading",
    progress: (file: number, all: number) => `File ${file} of ${all}`,
    stop: "Stop",
    stopped: "Stopped before the last file. What was read is shown.",
    refused: (name: string, cause: string) => `${name} was left out: ${cause}`,
    causes,
    leftOut: (files: number) => `${count(files, "file")} left out`,
    noneFound: "That folder holds no transcript: no .jsonl, .json or .jsonl.zst file.",
    notKept: "This browser's storage is full or turned off, so a reload would lose these results.",
    damaged: "What this browser had kept for this view could not be read. Drop the files again.",
  },
};
