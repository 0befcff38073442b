/**
 * Reads a SQLite database that another program is writing, in place. SQLite gets the file and its
 * write-ahead log through a file system that can only read, and that takes no lock.
 *
 * Never use this inside the writer's process: closing a file there would drop the writer's locks.
 */

import { closeSync, fstatSync, openSync, readSync, realpathSync } from "node:fs";
import type { Database, Sqlite3Static, SqlValue } from "@sqlite.org/sqlite-wasm";
import { tapError } from "../../errors.js";

export type Row = Record<string, SqlValue>;

const VFS = "read-only";
const LOG_HEADER_BYTES = 32;
const ATTEMPTS = 20;

/** The descriptors of the query that is running. A database that is not in use has no log. */
let files: { main?: number; log?: number } = {};

async function loadSqlite(): Promise<Sqlite3Static> {
  const sqlite = await (await import("@sqlite.org/sqlite-wasm")).default();
  const { capi, wasm } = sqlite;
  const kinds = new Map<number, keyof typeof files>();
  const descriptorOf = (file: number) => files[kinds.get(file) ?? "main"];
  const answer = (out: number, value: number) => (wasm.poke32(out, value), 0);

  // No two methods may be one function: the package would give both the first one's signature.
  const io = new capi.sqlite3_io_methods();
  const ioMethods = {
    xRead(file: number, to: number, length: number, offset: bigint) {
      const descriptor = descriptorOf(file);
      const bytes = wasm.heap8u().subarray(to, to + length);
      const read = descriptor === undefined ? 0 : readSync(descriptor, bytes, 0, length, offset);
      bytes.fill(0, read);
      return read < length ? capi.SQLITE_IOERR_SHORT_READ : 0;
    },
    xFileSize(file: number, out: number) {
      const descriptor = descriptorOf(file);
      wasm.poke64(out, BigInt(descriptor === undefined ? 0 : fstatSync(descriptor).size));
      return 0;
    },
    xClose: (file: number) => (kinds.delete(file), 0),
    xWrite: () => capi.SQLITE_READONLY,
    xTruncate: () => capi.SQLITE_READONLY,
    xSync: () => 0,
    xLock: () => 0,
    xUnlock: () => 0,
    xCheckReservedLock: (_: number, out: number) => answer(out, 0),
    xFileControl: () => capi.SQLITE_NOTFOUND,
    xSectorSize: () => 4096,
    xDeviceCharacteristics: () => 0,
  };
  Object.assign(io, { $iVersion: 1 });

  const vfs = new capi.sqlite3_vfs();
  const vfsMethods = {
    xOpen(_: number, _name: number, file: number, flags: number, outFlags: number) {
      if (!(flags & (capi.SQLITE_OPEN_MAIN_DB | capi.SQLITE_OPEN_WAL))) return capi.SQLITE_CANTOPEN;
      kinds.set(file, flags & capi.SQLITE_OPEN_WAL ? "log" : "main");
      wasm.pokePtr(file, io.pointer);
      return outFlags ? answer(outFlags, flags) : 0;
    },
    // There is never a journal to roll back. SQLite learns of the log from the file's header.
    xAccess: (_: number, _name: number, _flags: number, out: number) => answer(out, 0),
    xDelete: () => capi.SQLITE_READONLY,
    xFullPathname: (_: number, name: number, size: number, out: number) =>
      wasm.cstrncpy(out, name, size) < size ? 0 : capi.SQLITE_CANTOPEN,
  };
  Object.assign(vfs, { $iVersion: 1, $szOsFile: 8, $mxPathname: 64 });

  // The package's types leave out the arguments that these methods take.
  sqlite.vfs.installVfs({
    io: { struct: io, methods: ioMethods as object },
    vfs: { struct: vfs, methods: vfsMethods as object, name: VFS },
  });
  return sqlite;
}

/**
 * The writer may add to the log without harm. This changes when it moves pages from the log into
 * the file, or starts the log anew, after which what SQLite knows of the two no longer fits.
 */
function generation(main: number): string {
  const { ino, size, mtimeNs } = fstatSync(main, { bigint: true });
  const header = Buffer.alloc(LOG_HEADER_BYTES);
  if (files.log !== undefined) readSync(files.log, header, 0, header.length, 0);
  return `${ino} ${size} ${mtimeNs} ${header.toString("hex")}`;
}

function withFiles<Result>(path: string, work: (main: number) => Result): Result {
  const main = (files.main = openSync(path, "r"));
  try {
    try {
      files.log = openSync(`${path}-wal`, "r");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
    return work(main);
  } finally {
    closeSync(main);
    if (files.log !== undefined) closeSync(files.log);
    files = {};
  }
}

let loading: Promise<Sqlite3Static> | undefined;

export class LiveDatabase {
  #open: { database: Database; generation: string } | undefined;

  private constructor(
    private readonly sqlite: Sqlite3Static,
    private readonly path: string,
  ) {}

  static async at(path: string): Promise<LiveDatabase> {
    // The log lies beside the file that a link leads to.
    return new LiveDatabase(await (loading ??= loadSqlite()), realpathSync(path));
  }

  /** A query that the writer has disturbed is run again. */
  all(sql: string, ...values: SqlValue[]): Row[] {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const rows = withFiles(this.path, (main) => this.#attempt(main, sql, values));
      if (rows) return rows;
    }
    throw tapError("INVALID_INPUT", "the database kept changing while it was read");
  }

  close(): void {
    this.#open?.database.close();
    this.#open = undefined;
  }

  #attempt(main: number, sql: string, values: SqlValue[]): Row[] | undefined {
    const before = generation(main);
    if (this.#open?.generation !== before) this.close();
    try {
      if (!this.#open) {
        this.#open = { database: new this.sqlite.oo1.DB("live", "r", VFS), generation: before };
        // In this mode SQLite indexes the log in its own memory, and not in the writer's `-shm`.
        this.#open.database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY");
      }
      const rows = this.#open.database.selectObjects(sql, values.length ? values : undefined);
      return generation(main) === before ? rows : undefined;
    } catch (error) {
      this.close();
      if (generation(main) === before) throw error;
      return undefined;
    }
  }
}
