/** Tells one project's transcripts from another's. */

import { isFromFolder, type Picked } from "../files/picked.js";
import { bytesOf } from "../files/reading.js";

/** Every agent names the folder in its first records. */
const HEAD_CHARS = 1_000_000;
/** opencode calls it `directory`, and old versions of Codex name it only in a message. */
const PATH = /"(?:cwd|directory)":\s*"((?:[^"\\]|\\.)+)"|<cwd>((?:[^"\\<]|\\.)+)<\/cwd>/;
/** Gemini CLI records only a hash of the path. */
const HASH = /"projectHash":\s*"(\w{8})/;

async function namedIn(file: File): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let head = "";
  for await (const chunk of bytesOf(file)) {
    head += decoder.decode(chunk, { stream: true });
    // In a plain list of messages, such a field would be a tool's argument.
    if (/^\s*(\[|\{\s*"(role|messages)")/.test(head) || head.length > HEAD_CHARS) break;
    const [, hash] = HASH.exec(head) ?? [];
    if (hash) return `Gemini CLI ${hash}`;
    const [, field, tagged] = PATH.exec(head) ?? [];
    if (field ?? tagged) return JSON.parse(`"${field ?? tagged}"`) as string;
  }
  return undefined;
}

/** The folder that a conversation ran in, or else the dropped folder that holds it, or else "". */
export async function workingFolder(picked: Picked): Promise<string> {
  // A file that cannot be read is refused later, with its cause.
  const named = await namedIn(picked.file).catch(() => undefined);
  return named ?? (isFromFolder(picked) ? picked.path.replace(/\/.*/s, "") : "");
}
