import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import sqlite from "node-sqlite3-wasm";

/** The columns of opencode's tables that are read, with a write-ahead log as it has. */
export function opencodeDatabase(path) {
  mkdirSync(dirname(path), { recursive: true });
  const database = new sqlite.Database(path);
  database.exec(`
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS session (id, parent_id, directory, time_created, time_updated AS (0));
    CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, data);
    CREATE TABLE IF NOT EXISTS part (id, message_id, data);
  `);
  return database;
}

/** Adds the tables of version 2, as an upgrade does. */
export function upgrade(database) {
  database.exec(`
    CREATE TABLE session_v2 (id, parent_id, directory, time_created, time_updated AS (0));
    CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, data);
  `);
  return database;
}
