import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { readWords } from "../../../pkg/js/transcripts/words.js";
import { jsonLines } from "../replay/transcripts.mjs";

export const wordsOf = (records) => readWords([Buffer.from(jsonLines(records))]);

export const textsOf = async (records) => (await wordsOf(records)).said.map(({ text }) => text);

/** A folder that goes when the tests end. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "shouldertap-transcripts-")));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Array.isArray(content) ? jsonLines(content) : content);
  return path;
}

/** A Zstandard frame of one block, stored as it is. Node 20 cannot compress. */
export function zstdFrame(text) {
  const bytes = Buffer.from(text);
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}
