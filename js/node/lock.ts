import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import lockfile from "proper-lockfile";
import { tapError } from "../errors.js";

/** A lock this old is taken to be a killed process's. Work under a lock takes milliseconds. */
const STALE_MS = 5_000;
const PATIENCE_MS = 3 * STALE_MS;

const held = new Set<string>();

/**
 * Runs `work`, which must be short and synchronous, while no other process holds `file`'s lock.
 * The file need not exist; its folder is made. Calls may nest, if all take locks in one order.
 * Throws `BUSY` when the lock has not come free within `patience` milliseconds.
 */
export function withLock<Result>(file: string, work: () => Result, patience = PATIENCE_MS): Result {
  const path = resolve(file);
  if (held.has(path)) return work();
  mkdirSync(dirname(path), { recursive: true });
  const release = acquire(path, Date.now() + patience);
  held.add(path);
  try {
    return work();
  } finally {
    held.delete(path);
    release();
  }
}

/** The library waits only in its asynchronous form, and `dismiss` and `save` are synchronous. */
function acquire(path: string, deadline: number): () => void {
  for (;;) {
    try {
      return lockfile.lockSync(path, { realpath: false, stale: STALE_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      if (Date.now() >= deadline) {
        throw tapError("BUSY", `${path} is in use; if nothing is running, remove ${path}.lock`);
      }
    }
    // Uneven pauses keep waiting processes from reaching for a stale lock at the same moment.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 45);
  }
}
