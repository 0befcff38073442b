// Each stored value carries a stamp, which tells a newer value from one that landed late.

interface Stamp {
  /** Tells this conversation from earlier and later ones under the same key. */
  id: string;
  /** Milliseconds since 1970, and always later than the value that this one was made from. */
  time: number;
  /** The ids of the latest writes that went into the value, its own last. */
  writes: string[];
}

export interface Version extends Stamp {
  text: string;
}

const WRITES_KEPT = 8;
/** For values from the first release, which had no stamp. */
const UNSTAMPED: Stamp = { id: "", time: 0, writes: [] };

const randomId = () => Math.random().toString(36).slice(2, 10);

function versionOf(text: string): Version {
  try {
    const { id, time, writes } = JSON.parse(text).adapter;
    if (typeof id === "string" && Number.isFinite(time) && Array.isArray(writes)) {
      return { id, time, writes, text };
    }
  } catch {
    // Whoever opens the value reports the damage.
  }
  return { ...UNSTAMPED, text };
}

/**
 * A version is known by its last write and not by its text, because a database may reorder the
 * fields of JSON.
 */
const nameOf = (version: Version | undefined) => version?.writes.at(-1) ?? version?.text;

/** Whether `stored` is `value`, or was made from it. */
export function includesWrite(stored: string | undefined, value: string): boolean {
  if (stored === undefined || stored === value) return stored === value;
  return versionOf(stored).writes.includes(nameOf(versionOf(value)) ?? "");
}

/** What one process knows about the versions of one stored value. */
export class Versions {
  /** The version that this process works from. During an outage the store may lack it. */
  current: Version | undefined;
  /** The newest version that the store is known to have held. */
  confirmed: Version | undefined;
  #lastRead: Version | undefined;
  #ownWrites: string[] = [];

  /** A store only moves forward. A host may go back to an earlier checkpoint on purpose. */
  constructor(private readonly movesForwardOnly: boolean) {}

  /** Whether the last read showed the current version. */
  get isStored(): boolean {
    return nameOf(this.#lastRead) === nameOf(this.current);
  }

  /** Takes what the store holds. `true` if that is news, and has become the current version. */
  read(text: string | undefined): boolean {
    const before = this.#lastRead;
    const known = [before, this.confirmed].find((version) => version?.text === text);
    const found = (this.#lastRead = text === undefined ? undefined : (known ?? versionOf(text)));
    if (!found || nameOf(found) === nameOf(this.confirmed)) return false;
    if (this.movesForwardOnly ? this.#isLate(found) : found === before) return false;
    this.current = this.confirmed = found;
    return true;
  }

  /** The version after the current one: `fields`, and one more that holds the stamp and `notes`. */
  next(fields: object, notes: object): Version {
    const { id = randomId(), time = 0, writes = [] } = this.current ?? {};
    const write = randomId();
    this.#ownWrites = [...this.#ownWrites, write].slice(-8 * WRITES_KEPT);
    const stamp = {
      id,
      time: Math.max(Date.now(), time + 0.001),
      writes: [...writes, write].slice(-WRITES_KEPT),
    };
    return { ...stamp, text: JSON.stringify({ ...fields, adapter: { ...stamp, notes } }) };
  }

  /** Starts a new conversation. If the old one `isErased`, its delayed writes are still ignored. */
  restart(isErased: boolean): void {
    this.current = this.confirmed = undefined;
    if (!isErased) this.#ownWrites = [];
  }

  /** Whether `found` is a write that this process gave up on, or older than the confirmed value. */
  #isLate(found: Version): boolean {
    if (this.#ownWrites.includes(nameOf(found) ?? "")) return true;
    const { id, time = 0 } = this.confirmed ?? {};
    return found.id === id && found.time > 0 && found.time < time;
  }
}
