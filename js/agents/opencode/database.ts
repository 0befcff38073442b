/** opencode keeps all sessions in one SQLite file. Each is named `FILE#SESSION_ID`. */

import { constants } from "node:fs";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Database } from "node-sqlite3-wasm";
import { tapError } from "../../errors.js";

export const DATABASE = /\.db$/i;
export const SESSION = /^(.+)#(ses_\w+)$/;

/** A transcript's name, with its working folder if that is known without opening it. */
export interface Named {
  name: string;
  cwd?: string;
}

/**
 * Opens a copy, because this SQLite cannot share a write-ahead log with a running opencode. The
 * copy is unlinked once it is open, so nothing is left behind however the process ends.
 */
async function openCopy(path: string): Promise<Database> {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const folder = await mkdtemp(join(tmpdir(), "shouldertap-opencode-"));
  const copy = join(folder, "copy.db");
  try {
    await copyFile(path, copy, constants.COPYFILE_FICLONE);
    await copyFile(`${path}-wal`, `${copy}-wal`).catch((error) => {
      if (error.code !== "ENOENT") throw error;
    });
    const database = new sqlite.Database(copy, { readOnly: true });
    try {
      database.exec(
        "PRAGMA locking_mode = EXCLUSIVE; SELECT 1 FROM session, message, part LIMIT 1",
      );
      return database;
    } catch (error) {
      database.close();
      throw tapError("INVALID_INPUT", `not a database of opencode: ${(error as Error).message}`);
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** One copy serves all the sessions that were listed from it. */
const copies = new Map<string, Database>();

async function renewCopy(path: string): Promise<Database> {
  const database = await openCopy(path);
  copies.get(path)?.close();
  copies.set(path, database);
  return database;
}

/**
 * The main agents' sessions, each with its working folder. A database that cannot be read
 * is given back by its own name, so that opening it tells why.
 */
export async function sessionsIn(path: string): Promise<Named[]> {
  const database = await renewCopy(path).catch(() => undefined);
  if (!database) return [{ name: path }];
  return database
    .all("SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_created")
    .map(({ id, directory }) => ({ name: `${path}#${id}`, cwd: String(directory) }));
}

/** A session as `opencode export` gives it, but with each message on a line of its own. */
export async function* sessionLines(path: string, id?: string): AsyncIterable<Uint8Array> {
  const database = copies.get(path) ?? (await renewCopy(path));
  const session = id && database.get("SELECT parent_id FROM session WHERE id = ?", id);
  if (!session) throw tapError("INVALID_INPUT", "no such session in this database");
  const line = (json: unknown) => Buffer.from(`${json}\n`);
  yield line(JSON.stringify({ info: { id, parentID: session.parent_id }, messages: [] }));
  const messages = database.all(
    `SELECT id, CASE WHEN json_valid(data) THEN json_set(data, '$.id', id) ELSE data END AS info
     FROM message WHERE session_id = ? ORDER BY time_created, id`,
    id,
  );
  for (const { id, info } of messages) {
    const parts = database.all("SELECT data FROM part WHERE message_id = ? ORDER BY id", `${id}`);
    yield line(`{"info":${info},"parts":[${parts.map(({ data }) => data).join()}]}`);
  }
}
