import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { readTranscript } from "../../../pkg/js/history/read.js";
import { readWords } from "../../../pkg/js/history/words.js";
import { jsonLines, replayText } from "../replay/transcripts.mjs";

export const wordsOf = (records) => readWords([Buffer.from(jsonLines(records))]);

export const textsOf = async (records) => (await wordsOf(records)).said.map(({ text }) => text);

/** The messages of each request that the records stand for. */
export async function requestsOf(records) {
  const requests = [];
  let history = [];
  const listener = {
    request: () => requests.push([...history]),
    message: ({ message }) => history.push(message),
    compaction: () => (history = []),
  };
  const onWarning = ({ reason }) => assert.fail(reason);
  const bytes = [Buffer.from(jsonLines(records))];
  await readTranscript(bytes, (host) => host.history(listener), { onWarning });
  return requests;
}

/** The source, the counts and the subjects of the open tasks. */
export async function outcomeOf(records) {
  const { source, requests, compactions, openTasks } = await replayText(jsonLines(records));
  return [source, requests, compactions, openTasks.map(({ subject }) => subject)];
}

/** The value with one thing in it replaced by an odd one, in every way. */
function* damaged(value) {
  yield* [null, 1e308, "", [null], {}];
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    for (const odd of damaged(inner)) {
      yield Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: odd });
    }
  }
}

/** Whatever one value is changed to, both readers give a result or a clear refusal. */
export async function assertSurvivesDamage(records) {
  const ignore = () => {};
  const listener = { request: ignore, message: ignore, compaction: ignore };
  for (const odd of [...damaged(records)].filter(Array.isArray)) {
    const bytes = [Buffer.from(jsonLines(odd))];
    try {
      await readTranscript(bytes, (host) => host.history(listener), {});
      for (const { text } of (await readWords(bytes)).said) assert.match(text, /\S/);
    } catch (error) {
      assert.equal(error.code, "INVALID_INPUT", error.stack);
    }
  }
}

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
