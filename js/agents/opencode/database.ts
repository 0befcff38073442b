/** opencode keeps all sessions in one SQLite file. Each is named `FILE#SESSION_ID`. */

import { tapError } from "../../errors.js";
import { LiveDatabase } from "./live-sqlite.js";

export const DATABASE = /\.db$/i;
export const SESSION = /^(.+)#(ses_\w+)$/;

/** A transcript's name, with what is known of it without opening it. */
export interface Named {
  name: string;
  /** Its working folder. */
  cwd?: string;
}

/** How a version of opencode keeps its sessions. */
interface Tables {
  sessions: string;
  messages: string;
  /** Each message of a session as JSON, read one at a time since a session can be huge. */
  read(database: LiveDatabase, session: string): Iterable<string>;
}

/** Damaged data stays as it is, so that the reader tells of it. */
const dataWith = (fields: string) =>
  `CASE WHEN json_valid(data) THEN json_set(data, ${fields}) ELSE data END AS json`;

const VERSION_2: Tables = {
  sessions: "session_v2",
  messages: "session_message",
  *read(database, session) {
    const ids = "SELECT id FROM session_message WHERE session_id = ? ORDER BY seq";
    const one = `SELECT ${dataWith("'$.id', id, '$.type', type")} FROM session_message WHERE id = ?`;
    for (const { id } of database.all(ids, session)) {
      for (const { json } of database.all(one, `${id}`)) yield `${json}`;
    }
  },
};

const VERSION_1: Tables = {
  sessions: "session",
  messages: "message",
  *read(database, session) {
    const messages = `SELECT id, ${dataWith("'$.id', id")} FROM message
      WHERE session_id = ? ORDER BY time_created, id`;
    for (const { id, json } of database.all(messages, session)) {
      const parts = database.all("SELECT data FROM part WHERE message_id = ? ORDER BY id", `${id}`);
      yield `{"info":${json},"parts":[${parts.map(({ data }) => data).join()}]}`;
    }
  },
};

interface Opened {
  database: LiveDatabase;
  /** Newest first: an upgrade copies sessions under the same ids, and leaves the old rows. */
  versions: Tables[];
}

/** Opening reads the whole log, so it is done once for all the sessions that were listed. */
const opened = new Map<string, Opened>();

async function reopen(path: string): Promise<Opened> {
  const database = await LiveDatabase.at(path);
  try {
    const names = database.all("SELECT name FROM sqlite_master").map(({ name }) => name);
    const versions = [VERSION_2, VERSION_1].filter(
      ({ sessions, messages }) => names.includes(sessions) && names.includes(messages),
    );
    if (versions.length === 0) throw new Error("no such table: session");
    opened.get(path)?.database.close();
    opened.set(path, { database, versions });
    return { database, versions };
  } catch (error) {
    database.close();
    if ((error as NodeJS.ErrnoException).code) throw error;
    throw tapError("INVALID_INPUT", `not a database of opencode: ${(error as Error).message}`);
  }
}

/**
 * The main agents' sessions, oldest first. A database that cannot be read is given back by its own
 * name, so that opening it tells why.
 */
export async function sessionsIn(path: string): Promise<Named[]> {
  try {
    const { database, versions } = await reopen(path);
    const rows = versions.toReversed().flatMap(({ sessions }) =>
      database.all(`SELECT id, directory, time_created FROM ${sessions}
        WHERE parent_id IS NULL`),
    );
    return [...new Map(rows.map((row) => [row.id, row])).values()]
      .sort((one, other) => Number(one.time_created) - Number(other.time_created))
      .map(({ id, directory }) => ({
        name: `${path}#${id}`,
        cwd: String(directory),
      }));
  } catch {
    return [{ name: path }];
  }
}

/** Changes when a session that `sessionsIn` has listed does. Any other name has no stamp. */
export function sessionStamp(name: string): string | undefined {
  const [, path = "", id = ""] = SESSION.exec(name) ?? [];
  const { database, versions = [] } = opened.get(path) ?? {};
  for (const { sessions, messages } of versions) {
    const count = `SELECT count(*) FROM ${messages} WHERE session_id = ?1`;
    const sql = `SELECT time_updated, (${count}) AS count FROM ${sessions} WHERE id = ?1`;
    const [row] = database?.all(sql, id) ?? [];
    if (row) return `${row.time_updated} ${row.count}`;
  }
  return undefined;
}

/** A session as opencode exports it, but with its children, and each message on its own line. */
export async function* sessionLines(path: string, id = ""): AsyncIterable<Uint8Array> {
  const { database, versions } = opened.get(path) ?? (await reopen(path));
  const line = (json: string) => Buffer.from(`${json}\n`);
  for (const { sessions, read } of versions) {
    const [session] = database.all(`SELECT parent_id, directory FROM ${sessions} WHERE id = ?`, id);
    if (!session) continue;
    const { parent_id: parentID, directory } = session;
    const children = database.all(`SELECT id FROM ${sessions} WHERE parent_id = ?`, id);
    yield line(JSON.stringify({ info: { id, parentID, directory, children }, messages: [] }));
    for (const json of read(database, id)) yield line(json);
    return;
  }
  throw tapError("INVALID_INPUT", "no such session in this database");
}
