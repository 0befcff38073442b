import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { launchOf } from "../../runtime/hints/screen.js";
import type { Payload } from "../../runtime/hooks/protocol.js";

/** The first record names its source before the long instructions. */
const HEAD_BYTES = 4096;

/** The transcript only tells how the conversation began, and either kind can resume the other. */
export function hasScreen({ transcript_path: path }: Payload): boolean {
  const launch = launchOf(/(^|\/)codex[^/]*$/);
  if (launch) return !launch.args.some((arg) => ["exec", "e", "review"].includes(arg));
  if (!path || !existsSync(path)) return true;
  const [file, head] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
  readSync(file, head);
  closeSync(file);
  return !head.includes('"source":"exec"');
}
