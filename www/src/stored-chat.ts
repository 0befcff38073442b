/**
 * A chat in storage. Each text that the person types has a key of its own, and a tab writes only
 * the keys that it has changed, so typing in one tab cannot undo what another is doing.
 */

import { readStored, writeStored } from "./storage.js";
import type { State } from "./chat/state.js";
import { baseUrlOf } from "./models/server.js";

const TEXTS = ["foundation", "memory", "summary", "draft"] as const;

/** Earlier releases stored the timing as `rules`, and the first of them knew only version 1. */
type StoredRecord = Partial<State> & { rules?: State["timing"] };

/** Fills in what an earlier release did not store about a conversation that is under way. */
function upgraded({ rules = 1, ...record }: StoredRecord): Partial<State> {
  const { history, server } = record;
  if (!history?.length) return record;
  const destinations = [{ at: 0, baseUrl: server ? baseUrlOf(server) : undefined }];
  return { timing: rules, checked: history.length, destinations, ...record };
}

export class StoredChat {
  /** What each key held when this tab last read or wrote it. */
  #known = new Map<string, string | null>();

  constructor(readonly name: string) {}

  /** The texts that are new to this tab. */
  readTexts(): Partial<State> {
    const texts = TEXTS.map((text) => [text, this.#readIfNew(`${this.name}.${text}`)]);
    return Object.fromEntries(texts.filter(([, value]) => value !== null));
  }

  /** The rest of the state, if it is new to this tab. Throws when it is damaged. */
  readRecord(): Partial<State> | undefined {
    const json = this.#readIfNew(this.name);
    if (json === null) return undefined;
    const record = JSON.parse(json) as StoredRecord;
    if (![record.history, record.notes].every(Array.isArray)) throw new Error("Not a chat");
    return upgraded(record);
  }

  writeTexts(state: State): void {
    for (const text of TEXTS) this.#writeIfNew(`${this.name}.${text}`, state[text]);
  }

  writeRecord(state: State): void {
    const rest = Object.entries(state).filter(([field]) => !TEXTS.some((text) => text === field));
    this.#writeIfNew(this.name, JSON.stringify(Object.fromEntries(rest)));
  }

  /** Keeps a record that could not be read from being overwritten. */
  setAside(): void {
    writeStored(`${this.name}.damaged`, this.#known.get(this.name) ?? "");
  }

  #readIfNew(key: string): string | null {
    const value = readStored(key);
    if (value === this.#known.get(key)) return null;
    this.#known.set(key, value);
    return value;
  }

  #writeIfNew(key: string, value: string): void {
    if (value === this.#known.get(key)) return;
    writeStored(key, value);
    this.#known.set(key, value);
  }
}
